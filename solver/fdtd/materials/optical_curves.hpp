// Optical constants as a file has them: two parts, each at frequencies of its own.
#pragma once

#include <vector>

#include "solver/case/text/diagnostics.hpp"
#include "solver/fdtd/materials/pole_fit.hpp"

namespace stencilsim::fdtd {

struct OpticalCurves {
  struct Entry {
    double frequency;
    double value;
    Location location;
  };
  using Curve = std::vector<Entry>;

  /// The two parts of n + ik, or of ε. Entries may be in any order, and a lossless material has no imaginary
  /// part.
  Curve real;
  Curve imaginary;
  bool is_permittivity = false;
};

/// A row's index is NaN where the table contradicts itself, or its formula fails.
struct TableRow : Measurement {
  Location location;
};

/// Merges the curves into rows of rising frequency, over the range that both cover. Where only one has an
/// entry, the other is interpolated.
std::vector<TableRow> rows_of(const OpticalCurves& curves);

}  // namespace stencilsim::fdtd
