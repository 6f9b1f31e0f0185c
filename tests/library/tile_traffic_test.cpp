// The coalescing checker, applied to the loads of the GPU's tiles.
#include "kernels/examples/coalescing.hpp"
#include "kernels/stencil/cuda_layout.hpp"
#include "tests/library/support.hpp"

namespace stencilsim::detail {
namespace {

struct TileTraffic {
  coalescing::Traffic global;
  coalescing::Traffic shared;
  int rows;
};

/// The traffic of one step's loads, in a tile that is far from the sides.
template <class Real>
TileTraffic traffic_of(Margin reach) {
  using coalescing::Dimensions;
  constexpr int side = 8192;
  constexpr int word = word_bytes / sizeof(Real);
  const Round<Real> round{.domain = Domain<Real>::of({side, side, 1}, reach, {}),
                          .pitch = side,
                          .stored = {0, side},
                          .written = {0, side},
                          .steps = 1};
  const TileShape shape = TileShape::fit(gpu_tile_limits, sizeof(Real), reach, 1, 0).value();
  const Region loaded = Tile<Real>(round, shape, 3, 5, nullptr).loaded();
  const auto count = [&](const auto& index_of) {
    // Each turn of the loop counts as a block.
    const int turns = ceil_div(shape.plane_size / word, stencil_threads);
    return coalescing::count_traffic(
        {{turns}, {stencil_threads}}, word_bytes, [&](Dimensions turn, Dimensions thread) {
          const TilePlace place = word_to_load<Real>(shape, thread.x, turn.x);
          return place.row < loaded.height ? coalescing::Index(index_of(place) / word) : std::nullopt;
        });
  };
  return {count([&](TilePlace place) { return round.index(loaded.x + place.column, loaded.y + place.row); }),
          count([&](TilePlace place) { return shape.offset(place.column, place.row); }), loaded.height};
}

template <class Real>
void expect_coalesced_loads() {
  constexpr int sectors_per_row = gpu_tile_limits.row_bytes / sector_bytes;
  const TileTraffic along_y = traffic_of<Real>({0, 0, 4, 4});
  EXPECT_EQ(along_y.global.requests, along_y.rows);
  EXPECT_EQ(along_y.global.sectors, along_y.rows * sectors_per_row);
  EXPECT_EQ(along_y.global.lines, along_y.rows * sectors_per_row / 4);
  EXPECT_EQ(along_y.shared.bank_conflicts, 0);
  for (const Margin reach : {Margin{1, 1, 1, 1}, Margin{4, 4, 0, 0}}) {
    // A rim adds a sector at each end of a row, and none is asked for twice.
    const TileTraffic with_rim = traffic_of<Real>(reach);
    EXPECT_EQ(with_rim.global.sectors, with_rim.rows * (sectors_per_row + 2));
    EXPECT_EQ(with_rim.shared.bank_conflicts, 0);
  }
}

TEST(StencilTiles, LoadWholeSectorsWithoutBankConflicts) {
  expect_coalesced_loads<float>();
  expect_coalesced_loads<double>();
}

}  // namespace
}  // namespace stencilsim::detail
