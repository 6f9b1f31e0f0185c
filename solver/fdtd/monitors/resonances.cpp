#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "solver/case/schema/duration.hpp"
#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/resonance_fit.hpp"
#include "solver/fdtd/monitors/spectrum.hpp"

namespace stencilsim::fdtd {
namespace {

/// Whether no wall absorbs and no material has losses.
bool conserves_energy(const Space& space) {
  const auto absorbs = [](const YeeLine& line) { return line.absorbers() > 0; };
  const auto is_lossy = [](const Material& material) {
    return has_losses(material.conductivity, material.poles);
  };
  return std::ranges::none_of(space.grid.lines, absorbs) &&
         std::ranges::none_of(space.materials.materials(), is_lossy);
}

class ResonanceMonitor final : public Monitor {
 public:
  ResonanceMonitor(TableFormat table, const WaveModel& model, std::array<int, 2> traces,
                   std::int64_t first_step, ResonanceFit fit, std::string if_none)
      : Monitor(std::move(table)),
        model_(model),
        traces_(traces),
        step_(first_step),
        fit_(std::move(fit)),
        if_none_(std::move(if_none)) {}

  void collect(double /*now*/, std::vector<double>& /*rows*/) override {
    const auto part = [&](int i) { return model_.trace(model_.setup().space.main(), traces_[i], step_); };
    for (; step_ <= model_.counters().steps; ++step_) fit_.add({part(0), part(1)});
  }

  [[nodiscard]] bool has_work() const override { return !fit_.is_fitted(); }
  void work(int threads) override { fit_.fit_parts(threads); }

  Findings finish() override {
    Findings findings;
    const Space& space = model_.setup().space;
    const bool is_lossless = conserves_energy(space);
    for (auto [frequency, q, amplitude, error] : fit_.resonances()) {
      // Without losses, what looks like damping is the beat of modes that the record is too short to part.
      if (is_lossless) error = std::max(error, 1 / (2 * std::exchange(q, HUGE_VAL)));
      findings.rows.insert(findings.rows.end(), {frequency / space.clock.step, q, amplitude, error});
    }
    if (findings.rows.empty()) findings.warnings.push_back(if_none_);
    return findings;
  }

  void serialize(const Archive& archive) override {
    archive.serialize("next_step", step_);
    fit_.serialize(archive);
  }

 private:
  const WaveModel& model_;
  /// The traces of the real and the imaginary part.
  std::array<int, 2> traces_;
  std::int64_t step_;
  ResonanceFit fit_;
  std::string if_none_;
};

Interval read_band(const Value& band, Study& study, Diagnostics& diagnostics) {
  const auto [low, high] = std::minmax({band.pair()[0], band.pair()[1]});
  const Clock& clock = study.space().clock;
  if (low == high) band.fail("must be two different frequencies");
  if (high * clock.step >= 0.5)
    band.fail(fmt::format("reaches {}, but the time step holds no frequency above {}",
                          frequency_in_words(high, study.space().vacuum),
                          frequency_in_words(0.5 / clock.step, study.space().vacuum)));
  study.ask_for({low, high});
  const auto excites = [&](const Source& source) {
    const double nearest = std::clamp(source.waveform.frequency, low, high);
    return source.waveform.is_steady || source.waveform.excitation(nearest, clock) >= weak_excitation;
  };
  if (std::ranges::none_of(study.main.sources, excites))
    band.warn(diagnostics, "holds only frequencies that the sources hardly excite");
  return {low, high};
}

MonitorPlan<WaveModel> read_resonances(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Space& space = study.space();
  const Clock& clock = space.clock;
  const Point position = read_monitor_position(monitor, study, diagnostics);
  const Interval band = read_band(monitor["band"], study, diagnostics);
  const double after = monitor["after"] ? monitor["after"].number() : study.main.sources_end();
  if (after >= clock.time_at(clock.steps)) {
    if (monitor["after"]) monitor["after"].fail("lies at or after the end of the run");
    monitor.fail("listens once the sources are off, but one is on until the end. Use a pulse and raise "
                 "time.end, or give 'after'");
  }
  const std::int64_t first_step = steps_to_reach(after, clock.step);
  const double rounding =
      study.spec.precision == Precision::float32 ? std::numeric_limits<float>::epsilon() : 1e-10;
  const ResonanceFit fit({band.low * clock.step, band.high * clock.step},
                         static_cast<double>(clock.steps - first_step + 1), rounding);
  Recording& recording = study.main.recording;
  const Channel channel = recording.channel_at(space.main(), position, space.grid);
  const std::array traces{recording.trace(channel),
                          recording.trace(recording.imaginary_part(channel, space.grid))};
  const std::string if_none = monitor.warning("found no resonance in its band. Try a longer run, a wider "
                                              "band, or a position off the axes of symmetry");
  const Chart chart{Chart::Kind::modes,
                    {{"frequency"}, study.spec.unit("Hz")},
                    {{{"q"}, "1", true, "Q"}, {{"amplitude"}, study.spec.fields.front().unit, true}}};
  return MonitorPlan<WaveModel>{{"frequency", "q", "amplitude", "error"},
                                [=](const TableFormat& table, WaveModel& model) {
                                  return std::make_unique<ResonanceMonitor>(table, model, traces, first_step,
                                                                            fit, if_none);
                                }}
      .shown_as(chart);
}

}  // namespace

WaveMonitorKind resonances_kind() {
  using namespace schema;
  return {variant("resonances",
                  {required("position", point(), "The point at which the field is read."),
                   required("band", pair(number(dimension::frequency, not_negative)),
                            "The range of frequencies to search, as [F1, F2]."),
                   optional("after", number(dimension::time, not_negative),
                            "The time at which the record starts; by default, when the sources are off.")},
                  "Finds the frequencies and Q of the modes that ring on after the sources."),
          read_resonances};
}

}  // namespace stencilsim::fdtd
