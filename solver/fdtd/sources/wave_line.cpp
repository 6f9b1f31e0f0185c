#include "solver/fdtd/sources/wave_line.hpp"

#include "kernels/core/cell_update.hpp"
#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/instruction_set.hpp"
#include "kernels/rules/tm.hpp"
#include "solver/fdtd/absorber/profile.hpp"

namespace stencilsim::fdtd {
namespace {

using Rule = rules::Tm<double>;
constexpr int absorber_cells = 64;

/// These fields lie one after the other in a line's state. Hx stays 0.
constexpr std::array line_fields{Rule::ez, Rule::hy, Rule::psi_hy_x, Rule::psi_ez_x};

/// A cell of the line, as the rule reads and writes it. The one row is its own neighbour along y.
struct Place {
  template <int F>
  static constexpr std::size_t slot = std::ranges::find(line_fields, F) - line_fields.begin();

  double* state;
  std::size_t length;
  double e_coefficient;
  int x;

  template <int F, int Dx, int Dy>
  [[nodiscard]] double get() const {
    if constexpr (slot<F> < line_fields.size()) return state[slot<F> * length + x + Dx];
    return F == Rule::e_coefficient ? e_coefficient : 0;
  }
  template <int F>
  void set(double value) const {
    if constexpr (slot<F> < line_fields.size()) state[slot<F> * length + x] = value;
  }
};

}  // namespace

WaveLine::WaveLine(int nodes, double courant)
    : nodes_(nodes), e_coefficient_(courant * courant), ones_(nodes + absorber_cells + 1, 1) {
  for (int i = 0; i < 2 * std::ssize(ones_); ++i) {
    // A wave that meets the absorber head-on is never amplified.
    const double depth = std::max(0.0, i / 2.0 - nodes) / absorber_cells;
    decay_[i % 2].push_back(quiet_stratum(depth, courant).stepped(courant).decay);
  }
}

std::size_t WaveLine::state_size() const { return line_fields.size() * ones_.size(); }

template <class Pass>
void WaveLine::run_pass(std::span<double> state, int first, int end) const {
  const auto tables = [&, ones = ones_.data()](int stagger) {
    return rules::EdgeTables<double>{
        .decay = decay_[stagger].data(), .feed = ones, .direct = ones, .keep = ones};
  };
  const Rule rule{{.aspect = 1, .x = {tables(0), tables(1)}}, {}};
  cpu::run_with(cpu::best_instruction_set(),
                [=, plain_end = nodes_, length = ones_.size(), e_coefficient = e_coefficient_] {
                  STENCILSIM_INDEPENDENT_ITERATIONS
                  for (int x = first; x < plain_end; ++x)
                    update_cell<Pass, 0>(rule, Place{state.data(), length, e_coefficient, x}, {x});
                  STENCILSIM_INDEPENDENT_ITERATIONS
                  for (int x = plain_end; x < end; ++x)
                    update_cell<Pass, Rule::edge_x>(rule, Place{state.data(), length, e_coefficient, x}, {x});
                });
}

void WaveLine::advance(std::span<double> state, double drive) const {
  const cpu::FlushDenormals flush;
  run_pass<Rule::Ampere>(state, 1, nodes_ + absorber_cells);
  state[0] = drive;
  run_pass<Rule::Faraday>(state, 0, nodes_ + absorber_cells);
}

}  // namespace stencilsim::fdtd
