// What every engine does: advance a rule's fields on a periodic grid, several steps per round.
#pragma once

#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "kernels/core/fault.hpp"
#include "kernels/core/field.hpp"
#include "kernels/core/rule.hpp"
#include "kernels/core/sites.hpp"

namespace stencilsim {

/// Connects one of a rule's fields to storage. A round never writes what it reads, so a state that takes
/// several needs a spare, with which `to` trades its memory after each.
template <class Real>
struct FieldBinding {
  const Field<Real>* from = nullptr;
  Field<Real>* to = nullptr;
  Field<Real>* spare = nullptr;
};

template <class Rule>
using FieldBindings = std::array<FieldBinding<typename Rule::Real>, field_count<Rule>>;

/// The same by address.
struct ArrayBinding {
  const void* from = nullptr;
  void* to = nullptr;
  void* spare = nullptr;
};

/// All that one round needs, as plain data that a kernel can take.
template <class Rule>
struct Launch {
  using Real = typename Rule::Real;

  Rule rule;
  /// Of the stored rows.
  Extent extent;
  /// Of the fields that cover the grid, then of each feature's.
  Layout layouts[1 + max_features];
  const Real* in[field_count<Rule>];
  Real* out[field_count<Rule>];
  int first_step;
  int steps;
  SiteTables<Real> tables;
  Fault::Key* fault;
  int layers;
  /// From one layer of a field to the next.
  std::int64_t layer_size;
  /// The row of the whole grid that is stored first.
  int first_row;
  /// The stored rows that are not halo.
  Rows own_rows;

  template <int F>
  static constexpr int layout_index = std::bit_width(unsigned{Rule::fields[F].feature});

  template <int F>
  [[nodiscard]] STENCILSIM_INLINE std::int64_t index(int x, int y) const {
    if constexpr (FieldOf<Rule, F>::feature == 0) {
      return layouts[0].in_rows(x, y);
    } else {
      return layouts[layout_index<F>].in_blocks(x, y);
    }
  }
  template <int F>
  [[nodiscard]] STENCILSIM_INLINE int layers_of() const {
    return FieldOf<Rule, F>::layered ? layers : 1;
  }
  /// Whether the cell at this index may be written: absent cells share one block.
  template <int F>
  [[nodiscard]] STENCILSIM_INLINE static bool is_stored(std::int64_t index) {
    return FieldOf<Rule, F>::feature == 0 || index >= block_cells;
  }
  /// What goes on in a halo that has been used up is no fault.
  [[nodiscard]] STENCILSIM_INLINE Fault::Key fault_at(int step, int x, int y) const {
    return own_rows.contains(y) ? Fault{step, x, first_row + y}.key() : Fault::none;
  }
};

/// An advance, cut into rounds of nearly equal length. They write the two copies of a state in turn.
template <class Rule>
struct Series {
  using Real = typename Rule::Real;

  /// With the steps of all rounds, and no fields.
  Launch<Rule> whole;
  /// Of the even rounds and of the odd ones, and for reading also of the first.
  const Real* sources[3][field_count<Rule>];
  Real* targets[2][field_count<Rule>];
  int rounds;
  /// The first `longer_rounds` have one more.
  int steps_per_round;
  int longer_rounds;

  [[nodiscard]] STENCILSIM_INLINE int first_step(int round) const {
    return whole.first_step + round * steps_per_round + (round < longer_rounds ? round : longer_rounds);
  }
  template <int F>
  [[nodiscard]] STENCILSIM_INLINE Real* out(int round) const {
    return targets[round & 1][F];
  }
  template <int F>
  [[nodiscard]] STENCILSIM_INLINE const Real* in(int round) const {
    return sources[(round & 1) + 2 * static_cast<int>(round == 0)][F];
  }

  [[nodiscard]] Launch<Rule> operator[](int round) const {
    Launch<Rule> one = whole;
    one.first_step = first_step(round);
    one.steps = first_step(round + 1) - one.first_step;
    for_constants<field_count<Rule>>([&]<int F>() {
      one.in[F] = in<F>(round);
      one.out[F] = out<F>(round);
    });
    return one;
  }
};

struct EngineSetup {
  std::vector<Site> sites = {};
  /// The most steps that any advance() will take. Tiles are not made deeper than this.
  int max_steps = Fault::last_step;
  /// If there are any, only these stored rows need to be written, and an advance() is one round.
  std::vector<Rows> rows = {};
};

template <StencilRule Rule>
class Engine {
 public:
  using Real = typename Rule::Real;

  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// The most steps of one round.
  [[nodiscard]] virtual int depth() const = 0;

  /// Takes steps `first_step` and on. Afterwards each spare holds its state from before the last round.
  void advance(const Rule& rule, FieldBindings<Rule> bindings, int steps, const SiteTables<Real>& tables = {},
               int first_step = 0) {
    ArrayBinding arrays[field_count<Rule>];
    for (int f = 0; f < field_count<Rule>; ++f)
      arrays[f] = address_of(bindings[f], Rule::fields[f], steps > depth());
    if (!advance_arrays(rule, arrays, steps, tables, first_step)) return;
    for (FieldBinding<Real>& binding : bindings) {
      if (binding.spare != nullptr) std::swap(*binding.to, *binding.spare);
    }
  }

  /// The same without checks, and without the trade of memory. Returns whether that is due.
  bool advance_arrays(const Rule& rule, std::span<const ArrayBinding> bindings, int steps,
                      const SiteTables<Real>& tables, int first_step) {
    if (first_step + steps > Fault::last_step) throw std::out_of_range("too many steps for one advance");
    if (steps <= 0) return false;
    const int rounds = ceil_div(steps, depth());
    Series<Rule> series{{rule,
                         grid_.stored_extent(),
                         {},
                         {},
                         {},
                         first_step,
                         steps,
                         tables,
                         fault_.data(),
                         grid_.layers(),
                         grid_.shape(Rule::fields.back()).layer_size,
                         grid_.slab().stored().first,
                         grid_.slab().own_as_stored()},
                        {},
                        {},
                        rounds,
                        steps / rounds,
                        steps % rounds};
    for_constants<field_count<Rule>>([&]<int F>() {
      if constexpr (FieldOf<Rule, F>::used)
        series.whole.layouts[Launch<Rule>::template layout_index<F>] =
            grid_.layout(FieldOf<Rule, F>::feature);
    });
    connect(bindings, series);
    const ProfiledRange range(grid_.device(), name_of<Rule>.empty() ? "rule" : name_of<Rule>.data());
    run(series);
    return rounds % 2 == 1;
  }

  /// Waits for the device, and returns the first fault since the last call.
  virtual std::optional<Fault> take_fault() {
    const std::optional<Fault> fault = Fault::from(fault_.to_host().front());
    if (fault) fault_.upload(std::vector{Fault::none});
    return fault;
  }

 protected:
  explicit Engine(const Grid& grid) : grid_(grid), fault_(grid.device(), std::vector{Fault::none}) {}

 private:
  virtual void run(const Series<Rule>& series) = 0;

  static ArrayBinding address_of(const FieldBinding<Real>& binding, FieldSpec field,
                                 bool takes_several_rounds) {
    const Field<Real>* target = binding.spare != nullptr ? binding.spare : binding.to;
    const bool would_overwrite =
        binding.from == target || (field.stored() && takes_several_rounds && binding.spare == nullptr);
    if ((field.loaded() && (binding.from == nullptr || would_overwrite)) ||
        (field.stored() && binding.to == nullptr))
      throw std::invalid_argument("a rule's field lacks a source, a target or a spare");
    const auto data = [](const Field<Real>* of) { return of != nullptr ? of->data() : nullptr; };
    return {data(binding.from), data(binding.to), data(binding.spare)};
  }

  static void connect(std::span<const ArrayBinding> bindings, Series<Rule>& series) {
    for (int f = 0; f < field_count<Rule>; ++f) {
      const ArrayBinding& binding = bindings[f];
      const bool stored = Rule::fields[f].stored();
      if (stored) {
        series.targets[0][f] = static_cast<Real*>(binding.spare != nullptr ? binding.spare : binding.to);
        series.targets[1][f] = static_cast<Real*>(binding.to);
      }
      if (!Rule::fields[f].loaded()) continue;
      series.sources[2][f] = static_cast<const Real*>(binding.from);
      for (const int odd : {0, 1})
        series.sources[odd][f] = stored ? series.targets[1 - odd][f] : series.sources[2][f];
    }
  }

  const Grid& grid_;
  Buffer<Fault::Key> fault_;
};

// Engines are compiled apart from their users. A file that includes kernels/cpu/engine.hpp instantiates the
// first for a rule, and one that includes kernels/cuda/engine.cuh the second.
namespace cpu {
/// The tuned engine or the reference, as the grid's device says.
template <class Rule>
struct Engines {
  static std::unique_ptr<Engine<Rule>> make(const Grid& grid, const EngineSetup& setup);
};
}  // namespace cpu

namespace cuda {
template <class Rule>
struct Engines {
  static std::unique_ptr<Engine<Rule>> make(const Grid& grid, const EngineSetup& setup);
};
}  // namespace cuda

}  // namespace stencilsim
