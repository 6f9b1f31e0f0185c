#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/loss_meter.hpp"
#include "solver/fdtd/monitors/power_scale.hpp"

namespace stencilsim::fdtd {
namespace {

/// A corner that is left out is the grid's own.
Box read_absorbing_box(const Value& monitor, const Mesh& mesh) {
  Box box{};
  for (const int axis : {0, 1}) {
    const auto bound = [&](const Value& corner, double otherwise) {
      return corner ? mesh.axes[axis].in_cells(mesh.point_within(corner)[axis]) : otherwise;
    };
    box[axis] = {bound(monitor["min"], 0), bound(monitor["max"], mesh.axes[axis].cells)};
    if (box[axis].low >= box[axis].high)
      (monitor["max"] ? monitor["max"] : monitor).fail("must lie above and to the right of min");
  }
  return box;
}

/// The lossy materials of the case, in rising order. Those outside the region count too, and so do conductors
/// that act as `pec`: the columns then stay the same in a sweep.
std::vector<Label> lossy_labels(const LossRegion& region, const std::vector<Material>& materials) {
  std::set<Label> labels;
  for (Label label = 0; label < materials.size(); ++label) {
    const Material& material = materials[label];
    if (material.is_perfect_conductor ? material.name != "pec"
                                      : has_losses(material.conductivity, material.poles))
      labels.insert(label);
  }
  const auto add = [&](const Loss& loss) {
    for (const Loss::Part& part : loss.parts) labels.insert(part.label);
  };
  for (const LossyRun& run : region.runs) add(run.loss);
  for (const LossyNode& node : region.nodes) {
    for (const LossyNode::Branch& branch : node.branches) add(branch.loss);
  }
  return {labels.begin(), labels.end()};
}

void require_column_name(const Value& monitor, const std::string& name) {
  const auto is_unsafe = [](unsigned char c) { return c < ' ' || c == ',' || c == '"'; };
  if (name == "total" || name == "frequency" || name == "wavelength" || std::ranges::any_of(name, is_unsafe))
    monitor.fail(
        fmt::format("cannot name a column after the material {}; give that another name", in_quotes(name)));
}

MonitorPlan<WaveModel> read_absorption(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const std::vector<Material>& materials = study.space().materials.materials();
  LossRegion region(read_absorbing_box(monitor, study.space().mesh()), study.space());
  const Spectrum spectrum(monitor, study, diagnostics);
  const PowerScale scale(monitor["relative_to"], study);
  if (region.runs.empty() && region.nodes.empty())
    monitor.warn(diagnostics, "covers no lossy material outside the absorber (pml), so its powers are 0");
  const std::vector<Label> labels = lossy_labels(region, materials);
  ChartAxis powers{.columns = {"total"}, .unit = scale.unit(study.spec), .label = "absorbed power"};
  for (const Label label : labels)
    require_column_name(monitor, powers.columns.emplace_back(materials[label].name));
  const auto meter = std::make_shared<const LossMeter>(std::move(region), spectrum, study.main);

  const auto conclude = [=](WaveModel& model) {
    Findings findings = spectrum.begin_findings(model, meter->requests());
    const std::vector<double> divisors = scale.divisors(spectrum, model, findings);
    for (std::size_t f = 0; std::vector<double> & row : meter->powers(labels, spectrum, model)) {
      row.insert(row.begin(), std::accumulate(row.begin(), row.end(), 0.0));
      for (double& power : row) power /= divisors[f];
      spectrum.frequencies().add_row(f++, row, findings.rows);
    }
    return findings;
  };
  return concluded<WaveModel>(spectrum.frequencies().columns(powers.columns), conclude)
      .with_rows(static_cast<double>(spectrum.size()))
      .shown_as({Chart::Kind::spectrum, spectrum.frequencies().axis(study.spec), {powers}});
}

}  // namespace

WaveMonitorKind absorption_kind() {
  using namespace schema;
  return {
      variant("absorption", box_keys(Key::Presence::optional) + frequencies_keys() + Keys{relative_to_key()},
              "Measures the power that each material absorbs in a box, by default all but the absorber."),
      read_absorption};
}

}  // namespace stencilsim::fdtd
