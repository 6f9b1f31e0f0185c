#include "solver/fdtd/materials/optical_curves.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace stencilsim::fdtd {
namespace {

using Curve = OpticalCurves::Curve;
using Entry = OpticalCurves::Entry;

/// Sorts a curve and keeps each frequency once. Published tables repeat one where it was rounded, or where
/// two series meet.
Curve in_order(Curve curve) {
  for (const Entry& entry : curve) {
    if (!std::isnormal(entry.frequency) || entry.frequency < 0)
      throw InputError(entry.location, "the wavelength or frequency must be greater than 0");
  }
  std::ranges::stable_sort(curve, {}, &Entry::frequency);
  Curve distinct;
  for (const Entry& entry : curve) {
    if (distinct.empty() || distinct.back().frequency != entry.frequency) {
      distinct.push_back(entry);
    } else if (std::abs(distinct.back().value - entry.value) >
               fit_tolerance * std::max(1.0, std::abs(entry.value))) {
      distinct.back() = {entry.frequency, NAN, entry.location};
    }
  }
  return distinct;
}

/// Interpolates linearly in the wavelength. The frequency must lie within the curve.
double value_at(const Curve& curve, double frequency) {
  const auto above = std::ranges::lower_bound(curve, frequency, {}, &Entry::frequency);
  if (above->frequency == frequency) return above->value;
  const Entry& below = *(above - 1);
  return std::lerp(below.value, above->value,
                   (1 - below.frequency / frequency) / (1 - below.frequency / above->frequency));
}

}  // namespace

std::vector<TableRow> rows_of(const OpticalCurves& curves) {
  const Curve real = in_order(curves.real);
  const Curve imaginary = in_order(curves.imaginary);
  const auto covers = [](const Curve& curve, double frequency) {
    return !curve.empty() && curve.front().frequency <= frequency && frequency <= curve.back().frequency;
  };
  Curve both;
  std::ranges::set_union(imaginary, real, std::back_inserter(both), {}, &Entry::frequency, &Entry::frequency);
  std::vector<TableRow> rows;
  for (const auto& [frequency, value, location] : both) {
    if (!covers(real, frequency) || !(imaginary.empty() || covers(imaginary, frequency))) continue;
    // Adding 0 turns -0 into +0, whose root is on the side of loss.
    const std::complex<double> number(value_at(real, frequency),
                                      imaginary.empty() ? 0 : value_at(imaginary, frequency) + 0.0);
    rows.push_back({{frequency, curves.is_permittivity ? std::sqrt(number) : number}, location});
  }
  return rows;
}

}  // namespace stencilsim::fdtd
