#pragma once

#include "solver/fdtd/monitors/phasor_picture.hpp"
#include "solver/run/monitors.hpp"

namespace stencilsim::fdtd {

/// The files of a monitor that maps phasors: NAME.h5, its XDMF index and its picture.
class MapOutput {
 public:
  /// `points` is a format without fields. Throws if the name does not suit XDMF, or the map is too large.
  MapOutput(const Value& monitor, FrameFormat points, std::vector<Quantity> fields, Frequencies frequencies,
            const Study& study);

  [[nodiscard]] MonitorPlan<WaveModel> plan(const std::function<Findings(WaveModel&)>& conclude) const;
  [[nodiscard]] Findings with_files(Findings findings, WaveModel& model, const PhasorPlanes& phasors) const;

 private:
  [[nodiscard]] double bytes() const;

  std::string name_;
  FrameFormat format_;
  std::vector<Quantity> fields_;
  Frequencies frequencies_;
  const OutputSpec& spec_;
};

}  // namespace stencilsim::fdtd
