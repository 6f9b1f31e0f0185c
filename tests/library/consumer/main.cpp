// Uses the library in each of its ways, on the CPU and on a GPU if there is one.
#include <stencilsim/rule.hpp>

#include <cstdio>

using namespace stencilsim;

namespace {

constexpr Extent extent{50, 20};
constexpr int steps = 7;

float first_value(int x, int y) { return static_cast<float>(wrapped(x, extent.width) * (y + 1)); }

struct MoveEast {
  static constexpr Margin reach{.west = 1};

  template <class Cell>
  STENCILSIM_INLINE float operator()(const Cell& cell) const {
    return cell(-1, 0);
  }
};

/// Sound along x. At a Courant number of 1, a wave moves by exactly one cell in each step.
struct Sound {
  using Real = float;
  enum Name { pressure, speed };
  static constexpr std::array fields{FieldSpec{Role::state}, FieldSpec{Role::state}};
  static constexpr std::array variants{Variant{}};

  struct Push : Pass<Writes<speed>, At<pressure, 1, 0>> {};
  struct Squeeze : Pass<Writes<pressure>, At<speed, -1, 0>> {};
  using Passes = std::tuple<Push, Squeeze>;

  float courant;

  template <class Cell>
  STENCILSIM_INLINE void apply(Push /*pass*/, Cell& cell) const {
    cell[speed] -= courant * (neighbour<pressure, 1, 0>(cell) - cell[pressure]);
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Squeeze /*pass*/, Cell& cell) const {
    cell[pressure] -= courant * (cell[speed] - neighbour<speed, -1, 0>(cell));
  }
};

void by_weights(Array<float>& wave, Array<float>& spare) {
  Stencil<float>(wave.grid(), Weights::along_x({1, 0, 0})).iterate(wave, spare, steps);
}

void by_formula(Array<float>& wave, Array<float>& spare) {
  Stencil<float>(wave.grid(), MoveEast{}).iterate(wave, spare, steps);
}

void by_rule(Array<float>& wave, Array<float>& spare) {
  Array<float> speed(wave.grid());
  Array<float> spare_speed(wave.grid());
  speed.fill([](int x, int y) { return first_value(x + 1, y); });
  make_engine<Sound>(wave.grid())
      ->advance({1}, {{{&wave, &wave, &spare}, {&speed, &speed, &spare_speed}}}, steps);
}

bool moves_east(DeviceKind kind, void (*move)(Array<float>&, Array<float>&)) {
  const auto device = open_device(kind);
  const Grid grid = make_grid<float>(*device, extent, 4);
  Array<float> wave(grid);
  Array<float> spare(grid);
  wave.fill(first_value);
  move(wave, spare);
  spare.fill([](int x, int y) { return first_value(x - steps, y); });
  return wave.to_host() == spare.to_host() && statistics_of(wave).greatest == 49 * 20;
}

/// Without nvcc, a GPU takes weights, and says why it takes nothing else.
bool behaves_on_gpu(void (*move)(Array<float>&, Array<float>&)) {
#ifndef __CUDACC__
  if (move != by_weights) {
    try {
      moves_east(DeviceKind::cuda, move);
      return false;
    } catch (const DeviceError& error) {
      return std::string_view(error.what()).find("nvcc") != std::string_view::npos;
    }
  }
#endif
  return moves_east(DeviceKind::cuda, move);
}

}  // namespace

int main() try {
  int wrong = 0;
  for (const auto move : {by_weights, by_formula, by_rule}) {
    wrong += moves_east(DeviceKind::cpu, move) ? 0 : 1;
    wrong += count_gpus() == 0 || behaves_on_gpu(move) ? 0 : 1;
  }
  std::printf("%d wrong, on the CPU%s\n", wrong, count_gpus() > 0 ? " and the GPU" : "");
  return wrong;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
