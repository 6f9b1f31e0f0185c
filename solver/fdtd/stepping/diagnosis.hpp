// Where a run has diverged, and why.
#pragma once

#include "solver/fdtd/stepping/fields.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::fdtd {

/// Explains an energy that no source accounts for. This finds the largest field, so the fields must be
/// observable.
BlowUp diagnose_growth(double time, const Space& space, Fields& fields, Precision precision);

/// Explains a field that is no longer finite. `supply` is the most energy that the sources can have given.
BlowUp diagnose_overflow(double time, const Fault& fault, double supply, const Space& space,
                         Precision precision);

}  // namespace stencilsim::fdtd
