#include "solver/fdtd/monitors/map_output.hpp"

#include <utility>

#include "kernels/core/host_limits.hpp"
#include "solver/output/files.hpp"
#include "solver/output/frame_file.hpp"
#include "solver/output/xdmf.hpp"

namespace stencilsim::fdtd {

MapOutput::MapOutput(const Value& monitor, FrameFormat points, std::vector<Quantity> fields,
                     Frequencies frequencies, const Study& study)
    : name_(monitor["name"].text()),
      format_(std::move(points)),
      fields_(std::move(fields)),
      frequencies_(std::move(frequencies)),
      spec_(study.spec) {
  if (name_.find(':') != std::string::npos)
    monitor["name"].fail("cannot hold a ':', which XDMF takes for the end of a file's name");
  for (const auto& [name, unit] : fields_)
    format_.fields.insert(format_.fields.end(), {{name + "_re", unit}, {name + "_im", unit}});
  // A sink may keep the whole map in memory, and one frequency passes through the host on its way there.
  if (bytes() + static_cast<double>(format_.frame_bytes()) > free_host_bytes() * study.machines) {
    monitor.fail(
        "does not fit into this machine's memory; give it a smaller window, or fewer frequencies or fields");
  }
}

double MapOutput::bytes() const {
  return static_cast<double>(format_.frame_bytes()) * static_cast<double>(frequencies_.values.size());
}

MonitorPlan<WaveModel> MapOutput::plan(const std::function<Findings(WaveModel&)>& conclude) const {
  MonitorPlan<WaveModel> made = concluded<WaveModel>({}, conclude);
  made.other_suffixes = {".h5", ".xdmf"};
  made.bytes = bytes();
  return made;
}

Findings MapOutput::with_files(Findings findings, WaveModel& model, const PhasorPlanes& phasors) const {
  findings.files = {
      {name_ + ".xdmf", [text = xdmf_volume(format_, frequencies_.values.size(), name_ + ".h5")](
                            const auto& path) { write_whole_text(path, text); }}};
  if (pictures::can_draw()) {
    findings.files.push_back(
        {name_ + ".png", [figure = phasor_picture(name_, spec_, model, fields_, frequencies_, phasors)](
                             const auto& path) { draw(figure, path); }});
  }
  findings.planes = {
      name_ + ".h5", format_, {"frequency", spec_.unit("Hz")}, frequencies_.values, phasors.at};
  return findings;
}

}  // namespace stencilsim::fdtd
