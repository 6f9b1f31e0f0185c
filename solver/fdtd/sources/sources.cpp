#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/sources/source.hpp"

namespace stencilsim::fdtd {
namespace {

std::vector<SourceKind> source_kinds() {
  return {point_kind(), line_kind(), plane_wave_kind(), mode_kind(), beam_kind()};
}

Source read_source(Value& keys, const Space& space, Diagnostics& diagnostics) {
  static const std::vector<SourceKind> kinds = source_kinds();
  Source source{read_waveform(keys["waveform"], space)};
  schema::row_for(kinds, keys["type"].text()).place(keys, space, source, diagnostics);
  const double amplitude = keys["amplitude"].number();
  for (Feed& feed : source.feeds) feed.weight *= amplitude;
  if (source.illumination) source.illumination->amplitude = amplitude;
  if (source.feeds.empty()) keys.warn(diagnostics, "lies on a conducting wall, and drives nothing");
  if (source.waveform.end == keys["waveform"]["delay"].number() ||
      source.waveform.start >= space.clock.time_at(space.clock.steps)) {
    keys["waveform"].warn(diagnostics, "is 0 throughout the run");
  }
  if (source.waveform.lacks_early_samples) {
    keys["waveform"]["file"].warn(
        diagnostics, "has a signal before the run begins at t = 0; give the waveform a longer delay");
  }
  check_placement(keys, source.points(), source.waveform.frequency, space, diagnostics);
  return source;
}

void postpone(Source& source, std::int64_t steps, const Clock& clock) {
  source.waveform.delay_by(clock.time_at(steps));
  source.signals = [signals = std::move(source.signals), steps, first = steps - source.head_start](
                       std::int64_t step, std::span<double> memory, std::span<double> values) {
    if (step < first) return std::fill(values.begin(), values.end(), 0);
    signals(step - steps, memory, values);
  };
  source.head_start = 0;
}

/// A run starts without fields, so no source may act before it. One delay for all keeps their phases.
void make_room_for_head_starts(std::vector<Source>& sources, const Value& list, const Space& space,
                               Diagnostics& diagnostics) {
  const auto earliest = std::ranges::max_element(sources, {}, &Source::head_start);
  if (earliest == sources.end() || earliest->head_start == 0) return;
  const std::int64_t steps = earliest->head_start;
  list.warn(diagnostics,
            fmt::format("start later by {}, since the field of a totally reflected pulse runs ahead of it. "
                        "Spectra are not affected. To choose the time yourself, add at least that to the "
                        "plane wave's delay",
                        time_in_words(space.clock.time_at(steps), space.vacuum)));
  for (Source& source : sources) postpone(source, steps, space.clock);
}

}  // namespace

std::vector<YeePoint> Source::points() const {
  std::vector<YeePoint> all;
  all.reserve(feeds.size());
  for (const Feed& feed : feeds) all.push_back(feed.point);
  return all;
}

double current_per_field(const Space& space, int axis, int inward) {
  return -space.polarization->signs[axis] * inward / space.mesh().axes[axis].spacing;
}

void admit_wave(const Space& space, int axis, int inward, YeePoint main,
                std::span<const Weighted> main_signals, YeePoint partner,
                std::span<const Weighted> partner_signals, Source& source, std::complex<double> factor) {
  // Each field's update reads the other across the TF/SF boundary, and so misses its incident part or has it
  // in excess.
  const std::complex<double> per_field = current_per_field(space, axis, inward) * factor;
  for (const auto [signal, weight] : partner_signals)
    source.feeds.push_back({main, signal, per_field * weight});
  for (const auto [signal, weight] : main_signals)
    source.feeds.push_back({partner, signal, per_field * weight});
}

schema::Key sources_key() {
  using namespace schema;
  Keys variants = variants_of(source_kinds());
  for (Key& kind : variants) {
    kind.type.keys = kind.type.keys + Keys{with_default("amplitude", number(), "1",
                                                        "The factor that multiplies the waveform."),
                                           waveform_key()};
  }
  return optional("sources", list(tagged("type", variants)), "The sources that drive the fields.");
}

std::vector<Source> read_sources(Value& list, const Space& space, Diagnostics& diagnostics) {
  std::vector<Source> sources;
  std::set<std::tuple<int, int, int>> held;
  if (list.items().empty()) list.warn(diagnostics, "is empty, so the fields stay 0");
  for (Value& keys : list.items()) {
    diagnostics.attempt([&] {
      const Source& source = sources.emplace_back(read_source(keys, space, diagnostics));
      if (!source.is_hard) return;
      const YeePoint point = source.feeds.front().point;
      if (!held.emplace(point.component->field, point.x, point.y).second)
        keys["position"].fail("falls on the node of an earlier hard source");
    });
  }
  make_room_for_head_starts(sources, list, space, diagnostics);
  return sources;
}

}  // namespace stencilsim::fdtd
