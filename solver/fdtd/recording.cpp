#include "solver/fdtd/recording.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace stencilsim::fdtd {

void FourierSampling::add_phases(std::int64_t at_step, std::vector<Phasor>& phases) const {
  using std::numbers::pi;
  const double time = static_cast<double>(at_step) * step;
  double weight = 1;
  if (window)
    weight = time <= window->low
                 ? 0
                 : std::pow(std::sin(pi * (time - window->low) / (window->high - window->low)), 2);
  for (const double frequency : frequencies) {
    const double angle = 2 * pi * frequency * time;
    phases.push_back({weight * std::cos(angle), weight * std::sin(angle)});
  }
}

Channel Recording::channel_at(const Component& component, Point position, const YeeGrid& grid) {
  Channel channel;
  for (const auto [x, y, weight] : grid.around(component, position)) {
    const auto [entry, is_new] =
        tap_columns_.try_emplace({component.field, x, y}, static_cast<int>(taps_.size()));
    if (is_new) taps_.push_back({x, y, component.field, SiteAction::record, entry->second});
    channel.push_back({entry->second, weight});
  }
  return channel;
}

int Recording::trace(Channel channel) {
  traces_.push_back(std::move(channel));
  return static_cast<int>(traces_.size()) - 1;
}

int Recording::add_spectrum(SpectrumRequest request) {
  spectra_.push_back(std::move(request));
  return static_cast<int>(spectra_.size()) - 1;
}

}  // namespace stencilsim::fdtd
