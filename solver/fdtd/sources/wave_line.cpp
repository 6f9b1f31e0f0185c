#include "solver/fdtd/sources/wave_line.hpp"

#include "kernels/cpu/flush_denormals.hpp"
#include "kernels/cpu/instruction_set.hpp"
#include "solver/fdtd/yee_grid.hpp"

namespace stencilsim::fdtd {
namespace {

using Rule = rules::Tm<double>;
constexpr int absorber_cells = 64;

/// The one row is its own neighbour along y.
struct Place {
  const std::array<double*, field_count<Rule>>& fields;
  int x;

  template <int F, int Dx, int Dy>
  [[nodiscard]] double get() const {
    return fields[F][x + Dx];
  }
  template <int F>
  void set(double value) const {
    fields[F][x] = value;
  }
};

}  // namespace

WaveLine::WaveLine(int nodes, double courant) : nodes_(nodes), ones_(nodes + absorber_cells + 1, 1) {
  for (int f = 0; f < field_count<Rule>; ++f) {
    if (Rule::fields[f].used_with(Rule::edge_x))
      fields_[f].resize(ones_.size(), f == Rule::gain ? courant * courant : 0);
  }
  for (int i = 0; i < 2 * std::ssize(ones_); ++i) {
    decay_[i % 2].push_back(absorber_decay(std::max(0.0, i / 2.0 - nodes) / absorber_cells, courant));
  }
}

template <class Pass>
void WaveLine::run_pass(int first, int end) {
  const Rule rule{{.aspect = 1, .x = {{decay_[0].data(), ones_.data()}, {decay_[1].data(), ones_.data()}}},
                  {}};
  std::array<double*, field_count<Rule>> fields{};
  for (int f = 0; f < field_count<Rule>; ++f) fields[f] = fields_[f].data();
  cpu::run_with(cpu::best_instruction_set(), [=, plain_end = nodes_] {
    STENCILSIM_INDEPENDENT_ITERATIONS
    for (int x = first; x < plain_end; ++x) update_cell<Pass, 0>(rule, Place{fields, x}, {x});
    STENCILSIM_INDEPENDENT_ITERATIONS
    for (int x = plain_end; x < end; ++x) update_cell<Pass, Rule::edge_x>(rule, Place{fields, x}, {x});
  });
}

void WaveLine::advance(double drive) {
  const cpu::FlushDenormals flush;
  run_pass<Rule::Ampere>(1, nodes_ + absorber_cells);
  fields_[Rule::ez][0] = drive;
  run_pass<Rule::Faraday>(0, nodes_ + absorber_cells);
}

}  // namespace stencilsim::fdtd
