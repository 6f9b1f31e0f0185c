#pragma once

#include <complex>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "solver/fdtd/sources/waveform.hpp"
#include "solver/fdtd/space/placement.hpp"

namespace stencilsim::fdtd {

/// A current density at a point, per unit of one of a source's signals. For a hard source it is the field.
struct Feed {
  YeePoint point;
  int signal;
  /// The weight is real unless the fields are complex.
  std::complex<double> weight;
};

/// Fills in a source's signals for steps 0, 1, 2, ... in turn. What it carries from one to the next is in
/// `memory`.
using Signals = std::function<void(std::int64_t step, std::span<double> memory, std::span<double> values)>;

struct LayeredLight;

/// What a scattering monitor needs to know of a plane wave.
struct Illumination {
  /// The first and the last main point of the total field.
  Box box;
  /// The incident intensity at a frequency, for the amplitude 1.
  std::function<double(double)> power;
  /// The wave's field, unless the edge of the box lies in one material without losses or poles.
  std::shared_ptr<const LayeredLight> layered = {};
  double amplitude = 1;
};

/// A direction along an axis: toward its high side (1) or its low side (−1).
struct Heading {
  int axis;
  int sign;
};

/// What monitors need to know of a source that launches a wave one way from a line.
struct Launcher {
  enum class Wave : std::uint8_t { plane, beam, mode };

  Section section;
  Wave wave = Wave::plane;
  /// That of a mode's guide: see Guide::slope().
  double slope = 0;
};

/// What an ldos monitor needs to know of a point current.
struct Emitter {
  const Component* component;
  Point position;
  double amplitude;
};

struct Source {
  Waveform waveform;
  std::vector<Feed> feeds = {};
  int signal_count = 1;
  Signals signals = {};
  /// What `signals` starts from, before step 0.
  std::vector<double> memory = {};
  /// In step n, the waveform acts at the time n + step_offset.
  double step_offset = 0;
  /// How long after its waveform's end the source still acts.
  double lag = 0;
  /// The steps before step 0 in which `signals` already acts. read_sources() delays all sources by that.
  std::int64_t head_start = 0;
  bool is_hard = false;
  std::optional<Illumination> illumination = {};
  std::optional<Heading> heading = {};
  /// The order of the guided mode that the source launches.
  int order = 0;
  std::optional<Emitter> emitter = {};
  std::optional<Launcher> launcher = {};

  [[nodiscard]] std::vector<YeePoint> points() const;
};

/// A row of the table of sources.
struct SourceKind {
  schema::Key keys;
  /// Completes a source that has its waveform, for an amplitude of 1.
  void (*place)(Value& keys, const Space& space, Source& source, Diagnostics& diagnostics) = nullptr;
};

SourceKind point_kind();
SourceKind line_kind();
SourceKind plane_wave_kind();
SourceKind mode_kind();
SourceKind beam_kind();

/// The current density that admit_wave() feeds in at one point, for an incident field of 1 at the other.
double current_per_field(const Space& space, int axis, int inward);

/// Adds the TF/SF corrections at the face between a main point in the total field and its partner outside.
/// `inward` is 1 if the total field lies toward +axis, else −1. The weighted signals, times `factor`, sum to
/// the incident main component at the one point, and to its partner at the other.
void admit_wave(const Space& space, int axis, int inward, YeePoint main,
                std::span<const Weighted> main_signals, YeePoint partner,
                std::span<const Weighted> partner_signals, Source& source, std::complex<double> factor = 1);

schema::Key sources_key();

std::vector<Source> read_sources(Value& list, const Space& space, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
