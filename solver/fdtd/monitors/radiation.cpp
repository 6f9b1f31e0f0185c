#include "solver/fdtd/monitors/radiation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/fdtd/monitors/hankel.hpp"

namespace stencilsim::fdtd {
namespace {

/// An element of a surface or of its image, with its fields times its length.
struct Wavelet {
  Point position;
  int axis;
  int outward;
  std::complex<double> main;
  /// The main field's outward derivative.
  std::complex<double> derivative;
};

/// Waves of one frequency in the material beyond a surface.
struct OuterWaves {
  std::complex<double> wavenumber;
  Mesh mesh;
  bool is_tm;

  /// Of the main field and its derivative, one is the mean of two points on either side of the surface. These
  /// are the factors that undo that for a wave whose wavenumber across the surface has this square.
  [[nodiscard]] std::array<double, 2> sharpening(double squared, int axis) const {
    const double factor = 1 + std::max(squared, 0.0) * mesh.axes[axis].spacing * mesh.axes[axis].spacing / 8;
    return is_tm ? std::array{1.0, factor} : std::array{factor, 1.0};
  }
};

std::vector<Wavelet> wavelets_of(const Radiator& radiator, const Surface::Phasors& phasors,
                                 std::complex<double> derivative_per_partner) {
  std::vector<Wavelet> all;
  for (std::size_t i = 0; const Surface::Element& element : radiator.surface.elements()) {
    all.push_back({element.position, element.axis, radiator.facing * element.outward,
                   element.length * phasors.main[i],
                   radiator.facing * element.length * derivative_per_partner * phasors.partner[i]});
    ++i;
  }
  for (const auto [axis, position, parity] : radiator.mirrors) {
    for (Wavelet image : std::vector(all)) {
      image.position[axis] = 2 * position - image.position[axis];
      if (image.axis == axis) image.outward = -image.outward;
      image.main *= parity;
      image.derivative *= parity;
      all.push_back(image);
    }
  }
  return all;
}

/// The least and the greatest distance from a wavelet to a point of the region.
Interval distances_to(const std::array<Interval, 2>& region, const std::vector<Wavelet>& wavelets) {
  Interval all{HUGE_VAL, 0};
  for (const Wavelet& wavelet : wavelets) {
    Point nearest{};
    Point farthest{};
    for (const int axis : {0, 1}) {
      const double at = wavelet.position[axis];
      nearest[axis] = at - std::clamp(at, region[axis].low, region[axis].high);
      farthest[axis] = std::max(at - region[axis].low, region[axis].high - at);
    }
    all = {std::min(all.low, std::hypot(nearest[0], nearest[1])),
           std::max(all.high, std::hypot(farthest[0], farthest[1]))};
  }
  return all;
}

/// ∮(u·∂G/∂n − G·∂u/∂n), where G = i·H₀(kr)/4.
struct CylindricalWaves {
  OuterWaves waves;
  HankelTable hankel;
  std::vector<Wavelet> wavelets;

  std::complex<double> operator()(Point at) const {
    const double squared = (waves.wavenumber * waves.wavenumber).real();
    std::complex<double> of_main;
    std::complex<double> of_derivative;
    for (const auto& [position, axis, outward, main, derivative] : wavelets) {
      const Point way{at[0] - position[0], at[1] - position[1]};
      const double distance = std::sqrt(way[0] * way[0] + way[1] * way[1]);
      const double cosine = outward * way[axis] / distance;
      const std::array<double, 2> sharpening = waves.sharpening(squared * cosine * cosine, axis);
      const HankelPair wave = hankel.at(distance);
      of_main += sharpening[0] * cosine * wave[1] * main;
      of_derivative += sharpening[1] * wave[0] * derivative;
    }
    return std::complex(0.0, 0.25) * (waves.wavenumber * of_main - of_derivative);
  }
};

/// The diffraction orders that leave a periodic line, the evanescent ones included.
class LeavingOrders {
 public:
  LeavingOrders(const OuterWaves& waves, const std::vector<Wavelet>& wavelets, LinePeriod period)
      : axis_(wavelets.front().axis), outward_(wavelets.front().outward) {
    for (const Wavelet& wavelet : wavelets) front_ = std::max(front_, outward_ * wavelet.position[axis_]);
    const double step = 2 * std::numbers::pi / period.length;
    const auto most = static_cast<int>((period.length / waves.mesh.axes[1 - axis_].spacing - 0.5) / 2);
    for (int m = -most; m <= most; ++m) {
      const double along = std::remainder(period.wavenumber, step) + m * step;
      const std::complex<double> squared = waves.wavenumber * waves.wavenumber - along * along;
      Order order{along, std::sqrt(std::complex(squared.real(), std::abs(squared.imag()))), 0};
      const std::array<double, 2> sharpening = waves.sharpening(squared.real(), axis_);
      // The derivative tells a wave that leaves from one that comes, unless both graze the line.
      const bool grazes = std::abs(squared) < 1e-3 * std::norm(waves.wavenumber);
      for (const Wavelet& wavelet : wavelets) {
        const std::complex<double> main = sharpening[0] * wavelet.main;
        const std::complex<double> leaving =
            grazes ? main
                   : (main - std::complex(0.0, sharpening[1]) * wavelet.derivative / order.across) / 2.0;
        order.amplitude += leaving / (period.length * shape(order, wavelet.position));
      }
      orders_.push_back(order);
    }
  }

  std::complex<double> operator()(Point at) const {
    constexpr double faded = 20;
    std::complex<double> sum;
    for (const Order& order : orders_) {
      if (order.across.imag() * (outward_ * at[axis_] - front_) < faded)
        sum += order.amplitude * shape(order, at);
    }
    return sum;
  }

 private:
  struct Order {
    double along;
    std::complex<double> across;
    std::complex<double> amplitude;
  };

  [[nodiscard]] std::complex<double> shape(const Order& order, Point at) const {
    return std::exp(std::complex(0.0, 1.0) *
                    (order.along * at[1 - axis_] + order.across * (outward_ * at[axis_] - front_)));
  }

  int axis_;
  int outward_;
  /// How far outward the foremost wavelets lie.
  double front_ = -HUGE_VAL;
  std::vector<Order> orders_;
};

}  // namespace

RadiatedField radiated_field(const Radiator& radiator, const Surface::Phasors& phasors, double frequency,
                             const Space& space, const std::array<Interval, 2>& region, double uses) {
  const Medium medium = space.medium(radiator.outside);
  const std::complex<double> epsilon =
      space.vacuum.permittivity() * medium.permittivity(frequency, space.vacuum);
  const double mu = space.vacuum.permeability * medium.mu;
  const double omega = 2 * std::numbers::pi * frequency;
  const bool is_tm = space.polarization->is_tm();
  const OuterWaves waves{omega * std::sqrt(std::complex(epsilon.real(), std::abs(epsilon.imag())) * mu),
                         space.mesh(), is_tm};
  const std::vector<Wavelet> wavelets =
      wavelets_of(radiator, phasors, std::complex(0.0, omega) * (is_tm ? mu : epsilon));
  if (radiator.period) return LeavingOrders(waves, wavelets, *radiator.period);
  return CylindricalWaves{
      waves,
      {waves.wavenumber, distances_to(region, wavelets), uses * static_cast<double>(wavelets.size())},
      wavelets};
}

}  // namespace stencilsim::fdtd
