// An FDTD case: its own run, and the reference runs that its monitors ask for.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "solver/fdtd/wave_model.hpp"

namespace stencilsim::fdtd {

struct Reference {
  /// Takes what a monitor needs of the finished run.
  struct Reader {
    std::function<Findings(WaveModel&)> read;
    std::function<void(const Archive&)> keep_results;
  };

  Setup setup;
  std::vector<Reader> readers = {};
};

struct Study {
  Setup main;
  Outline outline;
  /// The geometries that monitors give as a `reference`, by their text.
  std::map<std::string, MaterialMap> reference_maps;
  /// By a text that is equal for equal geometries, so that monitors share a run.
  std::map<std::string, Reference> references = {};
  /// The highest frequency that a monitor asks for.
  double top_frequency = 0;

  [[nodiscard]] const Space& space() const { return main.space; }
  /// That of the first source, for judging what is a metal.
  [[nodiscard]] double usual_frequency() const {
    return main.sources.empty() ? 1 / main.space.clock.step : main.sources.front().waveform.frequency;
  }
};

}  // namespace stencilsim::fdtd
