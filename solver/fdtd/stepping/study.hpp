// An FDTD case: its own run, and the reference runs that its monitors ask for.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "solver/fdtd/media/design_region.hpp"
#include "solver/fdtd/sources/known_modes.hpp"
#include "solver/fdtd/stepping/measurands.hpp"
#include "solver/fdtd/stepping/wave_model.hpp"

namespace stencilsim::fdtd {

struct Reference {
  /// Takes what a monitor needs of the finished run.
  struct Reader {
    std::function<Findings(WaveModel&)> read;
    std::function<void(const Archive&)> serialize_results;
  };

  Setup setup;
  std::vector<Reader> readers = {};
};

struct Study {
  Setup main;
  OutputSpec spec;
  /// The geometries that monitors give as a `reference`, keyed by their YAML text.
  std::map<std::string, MaterialMap> reference_maps;
  /// The reference runs, keyed by a text that is equal for equal geometries, so that monitors share a run.
  std::map<std::string, Reference> references = {};
  /// The keys of each port, by its name.
  std::map<std::string, Value> ports = {};
  std::shared_ptr<KnownModes> port_modes = std::make_shared<KnownModes>();
  std::optional<DesignRegion> design = {};
  /// What the monitors offer to a design's objective, by their names.
  std::map<std::string, Measurands> measurands = {};
  /// From the lowest frequency that a monitor asks for to the highest.
  std::optional<Interval> band = {};
  /// The number of machines that the ranks are spread over.
  double machines = 1;
  /// What is now stepped differently from version 1.0.0: see solver/fdtd/space/corrections.hpp.
  std::optional<std::string> corrected_since_format_1 = {};

  void ask_for(Interval frequencies) {
    const Interval before = band.value_or(frequencies);
    band = {std::min(before.low, frequencies.low), std::max(before.high, frequencies.high)};
  }

  [[nodiscard]] const Space& space() const { return main.space; }
  /// The first source's frequency, at which a material is judged to be a metal or not.
  [[nodiscard]] double usual_frequency() const {
    return main.sources.empty() ? 1 / main.space.clock.step : main.sources.front().waveform.frequency;
  }
};

}  // namespace stencilsim::fdtd
