#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <tuple>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/port_line.hpp"
#include "solver/fdtd/monitors/power_scale.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr int max_diffraction_order = 1000;

/// Warns of a port on an interface or a source: the waves on its two sides must be the same ones.
void check_surroundings(const Value& port, const Guide& guide, const Study& study, Diagnostics& diagnostics) {
  // A guide that bends or tapers changes a few points at its edges.
  constexpr int few_points = 8;
  const Space& space = study.space();
  check_placement(port, guide.points(), guide.frequency(), space, diagnostics);
  int changing = 0;
  // A tilted guide changes from row to row, and has been followed through many.
  for (int i = 0; guide.slope() == 0 && i < guide.count(); ++i) {
    const Medium medium = space.medium(guide.main(i));
    changing += medium.resembles(space.medium(guide.main(i, guide.side()))) ? 0 : 1;
  }
  if (changing > few_points || changing == guide.count())
    port.warn(
        diagnostics,
        "lies on an interface, where it cannot tell the two directions apart; move it a cell or two away");

  std::set<std::tuple<const Component*, int, int>> own;
  for (const YeePoint& point : guide.points()) own.emplace(point.component, point.x, point.y);
  const auto is_crossed = [&](const Source& source) {
    return std::ranges::any_of(source.points(), [&](const YeePoint& point) {
      return own.contains({point.component, point.x, point.y});
    });
  };
  if (std::ranges::any_of(study.main.sources, is_crossed))
    port.warn(diagnostics,
              "lies on a source, where it cannot tell the two directions apart; move it a cell or two away");
}

/// The port that `relative_to` names, and which of its waves comes from the source.
struct Incidence {
  PortLine line;
  bool is_forward;
};

/// Dividing by next to nothing would give numbers that look like results.
void check_incidence(const Value& name, const Guide& guide, const Source& source, Diagnostics& diagnostics) {
  const Space& space = guide.space();
  const auto ahead = [&](const YeePoint& point) {
    return source.heading->sign * space.position(point)[guide.axis()];
  };
  const bool is_behind = !space.mesh().axes[guide.axis()].periodic &&
                         std::ranges::all_of(source.points(), [&](const YeePoint& point) {
                           return ahead(guide.main(0)) < ahead(point);
                         });
  if (is_behind) name.warn(diagnostics, "names a port behind the first source, which its wave does not pass");
  if (source.order != 0)
    name.warn(
        diagnostics,
        fmt::format("divides by the wave of order 0, but the first source launches order {}", source.order));
}

Incidence read_incidence(const Value& name, const Spectrum& spectrum, Study& study,
                         Diagnostics& diagnostics) {
  const auto port = study.ports.find(name.text());
  if (port == study.ports.end()) {
    std::vector<std::string> names{"source"};
    for (const auto& entry : study.ports) names.push_back(entry.first);
    name.fail(fmt::format("names no port: {}{}", in_quotes(name.text()), suggestion(name.text(), names)));
  }
  const std::optional<Heading> heading = study.main.sources.front().heading;
  if (!heading)
    name.fail("needs a first source that has a direction: a mode, a beam, or a plane-wave along x or y");
  // The named port reports its own errors.
  const std::optional<PortLine> line =
      Diagnostics().try_reading([&] { return PortLine(port->second, {0}, spectrum, study); });
  if (!line) throw AlreadyReported();
  if (line->axis() != heading->axis)
    name.fail("names a port that the first source's direction does not cross");
  check_incidence(name, line->guide(study.space(), study.usual_frequency()), study.main.sources.front(),
                  diagnostics);
  return {*line, heading->sign > 0};
}

/// The lowest frequency at which a pulse sends a diffraction order along the line.
std::optional<double> grazing_in_pulse(const Guide& guide, const Setup& setup) {
  constexpr int most_orders = 32;
  std::optional<double> lowest;
  for (int order = -most_orders; order <= most_orders && guide.light_line(0) > 0; ++order) {
    const double frequency = guide.grazing_frequency(order);
    const auto reaches = [&](const Source& source) {
      return frequency < source.waveform.band_limit && frequency * setup.space.clock.step < 0.5 &&
             source.waveform.excitation(frequency, setup.space.clock) > weak_excitation;
    };
    if (frequency > 0 && frequency < lowest.value_or(HUGE_VAL) && std::ranges::any_of(setup.sources, reaches))
      lowest = frequency;
  }
  return lowest;
}

struct Port {
  Value keys;
  std::vector<int> orders;
  Spectrum spectrum;
  PortLine line;
  std::optional<Incidence> incidence = {};
  PowerScale scale = {};

  [[nodiscard]] std::vector<int> requests() const {
    return {line.request(), (incidence ? incidence->line : line).request()};
  }

  Findings operator()(WaveModel& model) const {
    Findings findings = spectrum.begin_findings(model, requests());
    if (!findings.warnings.empty()) warn_of_grazing(model, findings);
    const std::vector<std::vector<PortWaves>> waves = line.waves(spectrum, model);
    const std::vector<std::complex<double>> incident = incident_waves(model, findings);
    for (std::size_t f = 0; f < spectrum.size(); ++f) {
      const auto power = [&](std::complex<double> wave) {
        return wave == 0.0 ? 0 : std::norm(wave / incident[f]);
      };
      const auto degrees = [&](std::complex<double> wave) {
        return wave == 0.0 ? 0 : std::arg(wave / incident[f]) * 180 / std::numbers::pi;
      };
      for (std::size_t i = 0; i < orders.size(); ++i) {
        const auto [forward, backward] = waves[f][i];
        spectrum.frequencies().add_row(
            f, {1.0 * orders[i], power(forward), power(backward), degrees(forward), degrees(backward)},
            findings.rows);
      }
    }
    return findings;
  }

  /// The columns of the first order, with their slopes.
  Measurands::Table measure(WaveModel& model) const {
    Findings ignored;
    std::vector<Amplitude> incident;
    for (const double power : scale.divisors(spectrum, model, ignored))
      incident.push_back({std::sqrt(power)});
    if (incidence) {
      std::ranges::transform(incidence->line.amplitudes(spectrum, model), incident.begin(),
                             [&](const auto& waves) { return waves[incidence->is_forward ? 0 : 1]; });
    }
    Measurands::Table table;
    for (const std::array<Amplitude, 2>& waves : line.amplitudes(spectrum, model)) {
      const Amplitude forward = waves[0] / incident[table.size()];
      const Amplitude backward = waves[1] / incident[table.size()];
      table.push_back({power_of(forward), power_of(backward), degrees_of(forward), degrees_of(backward)});
    }
    return table;
  }

  /// The incident amplitudes by which the port's waves are divided, for each frequency.
  std::vector<std::complex<double>> incident_waves(WaveModel& model, Findings& findings) const {
    std::vector<std::complex<double>> incident;
    for (const double power : scale.divisors(spectrum, model, findings))
      incident.emplace_back(std::sqrt(power));
    if (!incidence) return incident;
    const std::vector<std::vector<PortWaves>> waves = incidence->line.waves(spectrum, model);
    for (std::size_t f = 0; f < incident.size(); ++f)
      incident[f] = incidence->is_forward ? waves[f][0].forward : waves[f][0].backward;
    if (std::ranges::count(incident, 0.0) > 0) {
      std::ranges::replace(incident, 0.0, std::complex<double>(NAN, NAN));
      findings.warnings.push_back(keys["relative_to"].warning(
          "names a port whose order 0 carries nothing at some frequencies; a ratio to it is NaN"));
    }
    return incident;
  }

  /// A grazing order is a likely reason for a spectrum that has not converged.
  void warn_of_grazing(const WaveModel& model, Findings& findings) const {
    if (!line.has_plane_waves()) return;
    const Guide guide = line.guide(model.setup().space, spectrum.frequencies().values.front());
    if (const std::optional<double> frequency = grazing_in_pulse(guide, model.setup())) {
      findings.warnings.push_back(keys.warning(fmt::format(
          "has a grazing order at the frequency {}, which the pulse reaches. Such a wave lingers, "
          "and blurs the spectrum near it; narrow the bandwidth, or raise time.end",
          frequency_in_words(*frequency, model.setup().space.vacuum))));
    }
  }
};

Chart chart_of(const Port& port, const OutputSpec& spec) {
  const std::string unit = port.incidence ? "1" : port.scale.unit(spec);
  const ChartAxis frequency = port.spectrum.frequencies().axis(spec);
  const ChartAxis order{{"order"}};
  const WavePowers powers{{"forward", "backward"},
                          {"forward_phase", "backward_phase"},
                          port.incidence || port.scale.gives_ratios()};
  if (port.orders.size() > 1 && port.spectrum.size() > 1) {
    return {Chart::Kind::spectrum,
            frequency,
            {{{"forward"}, unit}, {{"backward"}, unit}, {{"forward_phase"}, "°"}, {{"backward_phase"}, "°"}},
            order,
            powers};
  }
  return {Chart::Kind::spectrum,
          port.orders.size() > 1 ? order : frequency,
          {{{"forward", "backward"}, unit, false, "power"},
           {{"forward_phase", "backward_phase"}, "°", false, "phase"}},
          {},
          powers};
}

MonitorPlan<WaveModel> read_port(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Spectrum spectrum(monitor, study, diagnostics);
  const std::vector<int> orders = read_orders(monitor["orders"]);
  const PortLine line(monitor, orders, spectrum, study);
  if (!line.has_plane_waves() &&
      (std::ranges::min(orders) < 0 || std::ranges::max(orders) > max_mode_order)) {
    monitor["orders"].fail(
        fmt::format("must lie between 0 and {} for guided modes. Diffraction orders need a line "
                    "across a whole periodic cell, in one uniform material",
                    max_mode_order));
  }
  check_surroundings(monitor, line.guide(study.space(), study.usual_frequency()), study, diagnostics);
  if (!line.has_plane_waves()) {
    const auto [low, high] = std::ranges::minmax(spectrum.frequencies().values);
    check_guided_modes(monitor, {line.guide(study.space(), low), line.guide(study.space(), high)}, orders,
                       *study.port_modes, diagnostics);
  }
  Port port{monitor, orders, spectrum, line};
  if (const Value& name = monitor["relative_to"];
      !name || (name.is("source") && !study.ports.contains("source"))) {
    port.scale = PowerScale(name, study);
  } else {
    spectrum.require_incident_waves(name, study.main);
    port.incidence = read_incidence(name, spectrum, study, diagnostics);
    study.main.recording.set_incident(line.request(), port.incidence->line.request());
  }
  study.measurands[monitor["name"].text()] = {
      port.requests(),
      {"forward", "backward", "forward_phase", "backward_phase"},
      [port](WaveModel& model) { return port.measure(model); },
      orders.size() > 1 ? "has several orders; add a port of its own for each order in an objective" : ""};
  return concluded<WaveModel>(spectrum.frequencies().columns(
                                  {"order", "forward", "backward", "forward_phase", "backward_phase"}),
                              port)
      .with_rows(static_cast<double>(spectrum.size() * orders.size()))
      .shown_as(chart_of(port, study.spec));
}

}  // namespace

WaveMonitorKind port_kind() {
  using namespace schema;
  const Type order = integer(-max_diffraction_order, max_diffraction_order);
  const Keys own{
      with_default(
          "orders", either({order, list(order, 1)}), "[0]",
          "The guided modes to measure, from 0; across a uniform periodic cell, diffraction orders."),
      optional("relative_to", text(),
               "The port by whose incident wave of order 0 the results are divided; or source, for powers "
               "over that which the first source launches.")};
  return {variant("port", section_keys() + frequencies_keys() + own,
                  "Measures the power and phase of each mode or diffraction order, in both directions."),
          read_port};
}

}  // namespace stencilsim::fdtd
