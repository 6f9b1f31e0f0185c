#include "solver/fdtd/sources/tilted_wave.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/sources/echoes.hpp"

namespace stencilsim::fdtd {
namespace {

/// The index, which need not be whole, of the centre of a mode's power.
double centre_of_power(const Guide& guide, const Mode& mode) {
  double moment = 0;
  double sum = 0;
  for (int i = 0; i < guide.count(); ++i) {
    const double density = guide.weight(i) * std::norm(mode.profile[i]);
    moment += i * density;
    sum += density;
  }
  return moment / sum;
}

template <class At>
double between_points(double index, const At& at) {
  const auto below = static_cast<int>(std::floor(index));
  return std::lerp(at(below), at(below + 1), index - below);
}

}  // namespace

TiltedWave::TiltedWave(const Guide& guide, const Mode& mode) : guide_(guide) {
  const Space& space = guide.space();
  const int axis = guide.axis();
  const double row_spacing = space.mesh().axes[axis].spacing;
  const double spacing = space.mesh().axes[1 - axis].spacing;
  const double cosine = guide.pitch() / spacing;
  const double sine = guide.slope() * cosine;
  const double k =
      true_wavenumber(mode.wavenumber(), axis == 0 ? Point{cosine, sine} : Point{sine, cosine}, space.mesh());
  const double per_omega = space.polarization->signs[axis] / grid_omega(guide.frequency(), space.clock.step);
  // The guide's middle passes through the row at another index than through the line.
  const double to_line = guide.line_offset() * row_spacing;
  const double centre = centre_of_power(guide, mode) + guide.slope() * to_line / spacing;
  const double to_partners = guide.side() * row_spacing / 2;

  const auto profile = [&](int i) { return i >= 0 && i < guide.count() ? mode.profile[i].real() : 0; };
  // Unlike the profile's slope, the field along the guide is continuous. This is it just before point i.
  const auto along_guide = [&](int i) {
    return i >= 0 && i <= guide.count() ? guide.link(i) * guide.pitch() * (profile(i) - profile(i - 1)) : 0;
  };
  for (int i = 0; i < guide.count(); ++i) {
    // Hz does not fall to 0 toward a metal wall.
    const auto outside_metal = [&](int j) {
      return profile(!space.polarization->is_tm() && profile(j) == 0 ? i : j);
    };
    const YeePoint partner = guide.partner(i);
    const double in_section = i - guide.slope() * to_partners / spacing;
    const double phase = k * (sine * (i - centre) * spacing - cosine * to_line);
    pairs_.push_back({profile(i), phase,
                      per_omega * differenced(k * cosine, row_spacing) *
                          guide.transverse_compliance(partner) * between_points(in_section, outside_metal),
                      per_omega * sine * between_points(in_section + 0.5, along_guide),
                      phase + k * cosine * to_partners});
  }
  const double scale = 1 / std::sqrt(std::abs(mutual_power(guide, fields(1), fields(1))));
  for (Pair& pair : pairs_) {
    for (double* height : {&pair.main, &pair.transverse, &pair.longitudinal}) *height *= scale;
  }
}

std::vector<std::complex<double>> TiltedWave::fields(int heading) const {
  std::vector<std::complex<double>> all;
  for (const Pair& pair : pairs_) {
    all.push_back(pair.main * std::polar(1.0, heading * pair.main_phase));
    all.push_back(std::complex(heading * pair.transverse, pair.longitudinal) *
                  std::polar(1.0, heading * pair.partner_phase));
  }
  return all;
}

/// The amplitude is the phasors' mutual power with the wave, over the wave's own power.
std::vector<std::complex<double>> TiltedWave::amplitude_weights(int heading) const {
  const std::vector<std::complex<double>> own = fields(heading);
  std::vector<std::complex<double>> weights;
  double power = 0;
  for (int i = 0; i < std::ssize(own); ++i)
    power += (weights.emplace_back(guide_.share(i / 2) * std::conj(own[i ^ 1])) * own[i]).real();
  for (std::complex<double>& weight : weights) weight /= power;
  return weights;
}

void TiltedWave::launch(Source& source) const {
  constexpr double quarter = std::numbers::pi / 2;
  const int heading = -guide_.side();
  double peak = 0;
  for (const Pair& pair : pairs_) peak = std::max(peak, std::abs(pair.main));
  // Only the tails are left out: where the main field passes through 0, its partner need not.
  const auto is_bright = [&](const Pair& pair) { return std::abs(pair.main) >= faint_point * peak; };
  const auto first = static_cast<int>(std::ranges::find_if(pairs_, is_bright) - pairs_.begin());
  const auto end = pairs_.rend() - std::find_if(pairs_.rbegin(), pairs_.rend(), is_bright);
  std::vector<LitPoint> points;
  for (int i = first; i < end; ++i) {
    const Pair& pair = pairs_[i];
    const double phase = heading * pair.partner_phase;
    // The difference of a later and an earlier echo is in quadrature at all frequencies.
    points.push_back({i,
                      {pair.main, heading * pair.main_phase},
                      {{heading * pair.transverse, phase},
                       {pair.longitudinal / 2, phase + quarter},
                       {-pair.longitudinal / 2, phase - quarter}}});
  }
  // Spectra are divided by the waveform as the centre of the line plays it.
  source.waveform.delay_by(launch_echoes(guide_, points, 1, source));
}

std::complex<double> mutual_power(const Guide& guide, const std::vector<std::complex<double>>& first,
                                  const std::vector<std::complex<double>>& second) {
  std::complex<double> sum;
  for (int i = 0; i < guide.count(); ++i)
    sum += guide.share(i) *
           (first[2 * i] * std::conj(second[2 * i + 1]) + std::conj(second[2 * i]) * first[2 * i + 1]);
  const Space& space = guide.space();
  return sum * (space.polarization->signs[guide.axis()] * space.mesh().axes[1 - guide.axis()].spacing / 4);
}

}  // namespace stencilsim::fdtd
