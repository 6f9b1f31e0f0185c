// What every engine does: advance a rule's fields on a periodic grid, several steps per launch.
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

/// Connects one of a rule's fields to storage. A launch never writes what it reads, so a state that takes
/// several needs a spare, with which `to` trades its memory after each.
template <class Real>
struct Port {
  const Field<Real>* from = nullptr;
  Field<Real>* to = nullptr;
  Field<Real>* spare = nullptr;
};

template <class Rule>
using Ports = std::array<Port<typename Rule::Real>, field_count<Rule>>;

/// All that one launch needs, as plain data that a kernel can take.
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

  /// The most steps of one launch.
  [[nodiscard]] virtual int depth() const = 0;

  /// Takes steps `first_step` and on. Afterwards each spare holds its state from before the last launch.
  void advance(const Rule& rule, Ports<Rule> ports, int steps, const SiteTables<Real>& tables = {},
               int first_step = 0) {
    if (first_step + steps > Fault::last_step) throw std::out_of_range("too many steps for one advance");
    Launch<Rule> next{rule,          grid_.extent(), {},         {}, {}, first_step, 0, tables,
                      fault_.data(), grid_.layers(), layer_size_};
    for_constants<field_count<Rule>>([&]<int F>() {
      next.layouts[Launch<Rule>::template layout_index<F>] = grid_.layout(FieldOf<Rule, F>::feature);
    });
    for (int launches = ceil_div(steps, depth()); launches > 0; --launches) {
      next.steps = ceil_div(first_step + steps - next.first_step, launches);
      connect(ports, next);
      launch(next);
      next.first_step += next.steps;
      for (Port<Real>& port : ports) {
        if (port.spare != nullptr) std::swap(*port.to, *port.spare);
        if (port.to != nullptr) port.from = port.to;
      }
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
  virtual void launch(const Launch<Rule>& launch) = 0;

  static void connect(const Ports<Rule>& ports, Launch<Rule>& next) {
    for (int f = 0; f < field_count<Rule>; ++f) {
      const Port<Real>& port = ports[f];
      const Field<Real>* target = port.spare != nullptr ? port.spare : port.to;
      const bool loaded = Rule::fields[f].loaded();
      const bool stored = Rule::fields[f].stored();
      if ((loaded && (port.from == nullptr || port.from == target)) || (stored && port.to == nullptr)) {
        throw std::invalid_argument("a rule's field lacks a source, a target or a spare");
      }
      next.in[f] = loaded ? port.from->data() : nullptr;
      next.out[f] = stored ? target->data() : nullptr;
    }
  }

  const Grid& grid_;
  std::int64_t layer_size_;
  Buffer<Fault::Key> fault_;
};

}  // namespace stencilsim
