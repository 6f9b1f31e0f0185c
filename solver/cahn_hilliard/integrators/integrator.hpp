#pragma once

#include "kernels/core/field.hpp"
#include "solver/output/summary.hpp"
#include "solver/run/field_archive.hpp"

namespace stencilsim::cahn_hilliard {

/// Times this close, relative to their size, differ only by rounding.
inline constexpr double same_instant = 1e-13;

/// Stores or loads the total number of evaluations. A scheme's own count, `counted`, restarts when a run
/// resumes, so `earlier` is set to the rest of the total.
inline void serialize_evaluations(const Archive& archive, std::int64_t counted, std::int64_t& earlier) {
  std::int64_t all = earlier + counted;
  archive.serialize("evaluations", all);
  earlier = all - counted;
}

/// Advances c in time, and lands exactly on each time that is asked for.
template <class Real>
class Integrator {
 public:
  virtual ~Integrator() = default;

  /// See Model::advance_toward().
  virtual bool advance_toward(double stop, int effort) = 0;
  [[nodiscard]] virtual Counters counters() const = 0;
  /// The field c at the stop that was last reached.
  [[nodiscard]] virtual const Field<Real>& concentration() const = 0;
  virtual void serialize(const Archive& archive) = 0;
};

}  // namespace stencilsim::cahn_hilliard
