// What every engine does: advance a rule's fields on a periodic grid, several steps per round.
//
// Only kernels are compiled for each rule. An engine's host side is an EngineCore, which knows a rule by its
// RuleSpec, and Engine<Rule> is the typed handle that callers hold.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernels/core/field.hpp"
#include "kernels/core/launch.hpp"
#include "kernels/core/rule_spec.hpp"
#include "kernels/core/site_index.hpp"
#include "kernels/core/turned_copies.hpp"

namespace stencilsim {

namespace generated {
struct RuleProgram;
}

/// Connects one of a rule's fields to storage. A round never writes what it reads, so a state that takes
/// several rounds needs a spare, with which `to` swaps its memory after each.
template <class Real>
struct FieldBinding {
  const Field<Real>* from = nullptr;
  Field<Real>* to = nullptr;
  Field<Real>* spare = nullptr;
};

template <class Rule>
using FieldBindings = std::array<FieldBinding<typename Rule::Real>, field_count<Rule>>;

/// A FieldBinding by the addresses of its arrays.
struct ArrayBinding {
  const void* from = nullptr;
  void* to = nullptr;
  void* spare = nullptr;
};

struct EngineSetup {
  std::vector<Site> sites = {};
  /// The most steps that any advance() will take. Tiles are not made deeper than this.
  int max_steps = Fault::last_step;
  /// If there are any, only these stored rows need to be written, and an advance() is one round.
  std::vector<Rows> rows = {};
  /// The rule, if it is a generated one.
  const generated::RuleProgram* program = nullptr;
  /// A rule with nodes has to be given here too. An engine may copy its branches and their layers.
  const void* rule = nullptr;
  /// The grid's margins, for an engine that can refill them itself.
  const TurnedCopies* margins = nullptr;
  /// Whether the rule closes the seam along x, and along y. It then makes no difference to any cell whether
  /// those beyond the seam are stepped, or with which features, as long as they stay finite.
  std::array<bool, 2> has_walls = {};
};

/// Whether walls close the seams of the stored cells, along x and y. That of a slab lies in its halo.
std::array<bool, 2> walls_of(const Grid& grid, const EngineSetup& setup);

/// What only some engines can do within an advance.
struct EngineSkills {
  // Without these two, the caller has to stop and do it.
  bool taps_areas = false;
  bool refills_margins = false;
  /// Whether it reads and writes only the rows on which AdvanceOptions::wanted_rows depend.
  bool skips_unwanted_rows = false;
};

struct AdvanceOptions {
  /// The row of the sites' tables with which the steps begin.
  int first_step = 0;
  /// If set, only these stored rows have to be right afterwards.
  std::optional<Rows> wanted_rows = {};
  // The last two need EngineSkills.
  AreaTaps area_taps = {};
  /// Whether the steps are whole intervals of the margins, each of which is to begin with a refill. The
  /// states then have to be stepped in place.
  bool refills_margins = false;
};

/// One advance, as a kernel gets it. `rule` points to an object of the kernel's own type of rule.
struct Advance {
  const void* rule;
  Series series;
  std::vector<FieldArrays> arrays;
  bool refills_margins;

  template <class Rule>
  [[nodiscard]] Launch<Rule> as() const {
    return {*static_cast<const Rule*>(rule), series, arrays.data()};
  }
};

class EngineCore {
 public:
  EngineCore(const EngineCore&) = delete;
  EngineCore& operator=(const EngineCore&) = delete;
  virtual ~EngineCore() = default;

  /// The most steps of one round.
  [[nodiscard]] virtual int depth() const = 0;
  [[nodiscard]] virtual EngineSkills skills() const { return {}; }
  /// Returns true if the caller must swap each field with its spare.
  bool advance(const void* rule, std::span<const ArrayBinding> bindings, int steps,
               const SiteTables<void>& tables, const AdvanceOptions& options);
  /// Waits for the device, and returns the first fault since the last call, or Fault::none.
  virtual Fault::Key take_fault();

 protected:
  EngineCore(const Grid& grid, const RuleSpec& rule);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const RuleSpec& rule() const { return rule_; }

 private:
  virtual void run(const Advance& advance) = 0;

  const Grid& grid_;
  RuleSpec rule_;
  Buffer<Fault::Key> fault_;
  /// A member, so that an advance allocates nothing.
  Advance advance_{};
};

/// Throws if a round would lack an array of this field, or would overwrite one that it reads.
void check_binding(FieldSpec field, const void* from, const void* to, const void* spare,
                   bool takes_several_rounds);

/// See Engine::advance(). `arrays` has room for each field's.
template <class Real>
void advance_fields(EngineCore& core, std::span<const FieldSpec> fields, const void* rule,
                    std::span<const FieldBinding<Real>> bindings, std::span<ArrayBinding> arrays, int steps,
                    const SiteTables<void>& tables = {}, const AdvanceOptions& options = {}) {
  const auto data = [](const Field<Real>* field) { return field != nullptr ? field->data() : nullptr; };
  for (std::size_t f = 0; f < fields.size(); ++f) {
    const FieldBinding<Real>& binding = bindings[f];
    check_binding(fields[f], binding.from, binding.to, binding.spare, steps > core.depth());
    arrays[f] = ArrayBinding{data(binding.from), data(binding.to), data(binding.spare)};
  }
  if (!core.advance(rule, arrays, steps, tables, options)) return;
  for (const FieldBinding<Real>& binding : bindings) {
    if (binding.spare != nullptr) std::swap(*binding.to, *binding.spare);
  }
}

/// Waits for the device, and returns the first fault since the last call.
inline std::optional<Fault> next_fault(EngineCore& core) {
  const Fault::Key key = core.take_fault();
  return key == Fault::none ? std::nullopt : std::optional(Fault::from(key));
}

template <StencilRule Rule>
class Engine {
 public:
  using Real = typename Rule::Real;

  explicit Engine(std::unique_ptr<EngineCore> core) : core_(std::move(core)) {}

  /// The most steps of one round.
  [[nodiscard]] int depth() const { return core_->depth(); }
  [[nodiscard]] EngineSkills skills() const { return core_->skills(); }

  /// Afterwards each spare holds its state from before the last round.
  void advance(const Rule& rule, FieldBindings<Rule> bindings, int steps, const SiteTables<Real>& tables = {},
               const AdvanceOptions& options = {}) {
    std::array<ArrayBinding, field_count<Rule>> arrays;
    advance_fields<Real>(*core_, Rule::fields, &rule, bindings, arrays, steps,
                         {tables.signals, tables.signal_count, tables.taps, tables.tap_count}, options);
  }

  std::optional<Fault> take_fault() { return next_fault(*core_); }

 private:
  std::unique_ptr<EngineCore> core_;
};

using MakeEngine = std::unique_ptr<EngineCore> (*)(const Grid& grid, const EngineSetup& setup);

// Kernels are compiled apart from their users. A file that includes kernels/cpu/engine.hpp instantiates
// cpu::Engines for a rule, and one that includes kernels/cuda/engine.cuh instantiates cuda::Engines.
namespace cpu {
/// The tuned engine or the reference, as the grid's device says.
template <class Rule>
struct Engines {
  static std::unique_ptr<EngineCore> make(const Grid& grid, const EngineSetup& setup);
};
}  // namespace cpu

namespace cuda {
template <class Rule>
struct Engines {
  static std::unique_ptr<EngineCore> make(const Grid& grid, const EngineSetup& setup);
};
}  // namespace cuda

}  // namespace stencilsim
