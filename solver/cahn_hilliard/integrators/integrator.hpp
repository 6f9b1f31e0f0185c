#pragma once

#include "kernels/core/field.hpp"
#include "solver/output/summary.hpp"
#include "solver/run/field_archive.hpp"

namespace stencilsim::cahn_hilliard {

/// Times this close, relative to their size, differ only by rounding.
inline constexpr double same_instant = 1e-13;

/// For a count that a scheme began anew when it was set up: `earlier` is what must be added to it.
inline void serialize_evaluations(const Archive& archive, std::int64_t counted, std::int64_t& earlier) {
  std::int64_t all = earlier + counted;
  archive.serialize("evaluations", all);
  earlier = all - counted;
}

/// Carries c through time, and lands exactly on each stop.
template <class Real>
class Integrator {
 public:
  virtual ~Integrator() = default;

  /// As Model::advance_toward.
  virtual bool advance_toward(double stop, int effort) = 0;
  [[nodiscard]] virtual Counters counters() const = 0;
  /// At the stop that it has arrived at.
  [[nodiscard]] virtual const Field<Real>& concentration() const = 0;
  virtual void serialize(const Archive& archive) = 0;
};

}  // namespace stencilsim::cahn_hilliard
