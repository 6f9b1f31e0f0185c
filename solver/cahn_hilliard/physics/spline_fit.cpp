#include "solver/cahn_hilliard/physics/spline_fit.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::cahn_hilliard {
namespace {

using Function = std::function<Jet(double)>;
using Cubic = rules::Cubic<double>;

bool is_smooth(const Jet& jet) { return std::isfinite(jet.value) && std::isfinite(jet.slope); }

/// Hermite's cubic. It is a straight line where the slopes are of no use.
Cubic piece_between(const Jet& from, const Jet& to, double length) {
  const double rise = to.value - from.value;
  if (!is_smooth(from) || !is_smooth(to)) return {from.value, rise, 0, 0};
  const double first = from.slope * length;
  const double last = to.slope * length;
  return {from.value, first, 3 * rise - 2 * first - last, first + last - 2 * rise};
}

bool is_close(const Cubic& piece, double exact_middle) {
  const double middle = piece.constant + piece.linear / 2 + piece.quadratic / 4 + piece.cubic / 8;
  const double change = std::abs(piece.linear) + std::abs(piece.quadratic) + std::abs(piece.cubic);
  return std::abs(middle - exact_middle) <= 1e-6 * change + 1e-11 * std::abs(exact_middle);
}

SplineFit fit_with(const Function& function, Range range, double offset, int octave_bits) {
  SplineFit fit{.offset = offset, .octave_bits = octave_bits};
  double missed = 0;
  for (double from = offset, to = 0; from <= offset + 0.5; from = to) {
    to = from + std::ldexp(1.0, std::ilogb(from) - octave_bits);
    for (const auto& [end, inward] : {std::pair{range.low, range.width()}, {range.high, -range.width()}}) {
      const double first = end + (from - offset) * inward;
      const double last = end + (to - offset) * inward;
      const Cubic& piece =
          fit.pieces.emplace_back(piece_between(function(first), function(last), last - first));
      if (!is_close(piece, function((first + last) / 2).value)) missed += to - from;
    }
  }
  fit.is_faithful = missed < 0.002;
  return fit;
}

}  // namespace

SplineFit fit_spline(const Function& function, Range range) {
  const bool has_smooth_ends = std::ranges::all_of(std::array{range.low, range.high}, [&](double end) {
    // A logarithm just beyond the end is as hard to follow as one on it.
    const Jet at_end = function(end);
    const Jet inside = function(std::lerp(end, range.middle(), 1e-3));
    return is_smooth(at_end) && std::abs(at_end.slope) <= 1.1 * std::abs(inside.slope);
  });
  const double offset = has_smooth_ends ? 0.5 : 0x1p-36;
  const int most_bits = has_smooth_ends ? 14 : 11;
  for (int bits = 7;; ++bits) {
    SplineFit fit = fit_with(function, range, offset, bits);
    if (fit.is_faithful || bits == most_bits) return fit;
  }
}

}  // namespace stencilsim::cahn_hilliard
