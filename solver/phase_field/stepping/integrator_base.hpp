#pragma once

#include "solver/phase_field/stepping/integrator.hpp"
#include "solver/run/field_archive.hpp"

namespace stencilsim::phase_field {

/// What the integrators share.
template <class Real>
class IntegratorBase : public Integrator<Real> {
 protected:
  explicit IntegratorBase(IntegratorParts<Real> parts)
      : space_(parts.space),
        dynamics_(parts.dynamics),
        control_(parts.control),
        state_(std::move(parts.state)),
        ranges_(space_.ranges_of(state_)),
        names_(std::move(parts.names)) {}

  /// Since this integrator was made.
  [[nodiscard]] virtual std::int64_t evaluations() const = 0;
  [[nodiscard]] std::int64_t all_evaluations() const { return earlier_evaluations_ + evaluations(); }

  std::optional<Fault> take_fault() { return dynamics_ != nullptr ? dynamics_->take_fault() : std::nullopt; }

  void serialize_state(const Archive& archive) {
    for (std::size_t i = 0; i < state_.size(); ++i)
      serialize_field(archive, names_[i], space_.grid(), state_[i], {.feature = space_.everywhere()});
    archive.serialize("time", time_);
    archive.serialize("steps", steps_);
    control_.serialize(archive);
    if (archive.is_loading()) ranges_ = space_.ranges_of(state_);
  }

  /// To be called last, since loading may take evaluations that the first run did not count.
  void serialize_evaluations(const Archive& archive) {
    std::int64_t all = all_evaluations();
    archive.serialize("evaluations", all);
    earlier_evaluations_ = all - evaluations();
  }

  const Workspace<Real>& space_;
  Dynamics<Real>* dynamics_;
  Control<Real>& control_;
  State<Real> state_;
  std::vector<Range> ranges_;
  double time_ = 0;
  std::int64_t steps_ = 0;

 private:
  std::vector<std::string> names_;
  std::int64_t earlier_evaluations_ = 0;
};

}  // namespace stencilsim::phase_field
