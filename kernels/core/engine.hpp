// What every engine does: advance a rule's fields on a periodic grid, several steps per round.
#pragma once

#include <array>
#include <bit>
#include <optional>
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
struct Port {
  const Field<Real>* from = nullptr;
  Field<Real>* to = nullptr;
  Field<Real>* spare = nullptr;
};

template <class Rule>
using Ports = std::array<Port<typename Rule::Real>, field_count<Rule>>;

/// All that one round needs, as plain data that a kernel can take.
template <class Rule>
struct Launch {
  using Real = typename Rule::Real;

  Rule rule;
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
  [[nodiscard]] STENCILSIM_INLINE Fault::Key fault_at(int x, int y) const {
    return Fault{first_step + steps, x, y}.key();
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
  [[nodiscard]] virtual Tiling tiling() const { return {depth()}; }

  /// Takes steps `first_step` and on. Afterwards each spare holds its state from before the last round.
  void advance(const Rule& rule, Ports<Rule> ports, int steps, const SiteTables<Real>& tables = {},
               int first_step = 0) {
    if (first_step + steps > Fault::last_step) throw std::out_of_range("too many steps for one advance");
    if (steps <= 0) return;
    const int rounds = ceil_div(steps, depth());
    Series<Rule> series{{rule,
                         grid_.extent(),
                         {},
                         {},
                         {},
                         first_step,
                         steps,
                         tables,
                         fault_.data(),
                         grid_.layers(),
                         layer_size_},
                        {},
                        {},
                        rounds,
                        steps / rounds,
                        steps % rounds};
    for_constants<field_count<Rule>>([&]<int F>() {
      series.whole.layouts[Launch<Rule>::template layout_index<F>] = grid_.layout(FieldOf<Rule, F>::feature);
    });
    connect(ports, series);
    const ProfiledRange range(grid_.device(), name_of<Rule>.empty() ? "rule" : name_of<Rule>.data());
    run(series);
    for (Port<Real>& port : ports) {
      if (port.spare != nullptr && rounds % 2 == 1) std::swap(*port.to, *port.spare);
    }
  }

  /// Waits for the device, and returns the first fault since the last call.
  std::optional<Fault> take_fault() {
    const std::optional<Fault> fault = Fault::from(fault_.to_host().front());
    if (fault) fault_.upload(std::vector{Fault::none});
    return fault;
  }

 protected:
  explicit Engine(const Grid& grid)
      : grid_(grid),
        layer_size_(grid.layers() > 0 ? Grid::field_size(grid.features(), Rule::fields.back().feature) : 0),
        fault_(grid.device(), std::vector{Fault::none}) {}

 private:
  virtual void run(const Series<Rule>& series) = 0;

  static void connect(const Ports<Rule>& ports, Series<Rule>& series) {
    for (int f = 0; f < field_count<Rule>; ++f) {
      const Port<Real>& port = ports[f];
      const Field<Real>* target = port.spare != nullptr ? port.spare : port.to;
      const bool loaded = Rule::fields[f].loaded();
      const bool stored = Rule::fields[f].stored();
      const bool would_overwrite =
          port.from == target || (stored && series.rounds > 1 && port.spare == nullptr);
      if ((loaded && (port.from == nullptr || would_overwrite)) || (stored && port.to == nullptr)) {
        throw std::invalid_argument("a rule's field lacks a source, a target or a spare");
      }
      series.targets[0][f] = stored ? target->data() : nullptr;
      series.targets[1][f] = stored ? port.to->data() : nullptr;
      if (!loaded) continue;
      series.sources[2][f] = port.from->data();
      for (const int odd : {0, 1})
        series.sources[odd][f] = stored ? series.targets[1 - odd][f] : port.from->data();
    }
  }

  const Grid& grid_;
  std::int64_t layer_size_;
  Buffer<Fault::Key> fault_;
};

}  // namespace stencilsim
