// The shapes of a GPU's pencils, which are planned on the host.
#include "kernels/stencil/cuda_layout.hpp"
#include "tests/library/support.hpp"

namespace stencilsim::detail {
namespace {

constexpr int hopper_shared_bytes = 227 << 10;

std::optional<PencilShape> shape_in(int shared_bytes, int radius, int inputs) {
  return PencilShape::fit(gpu_pencil_limits(shared_bytes), sizeof(double),
                          {radius, radius, radius, radius, radius, radius}, inputs);
}

TEST(StencilPencils, FitIntoSharedMemoryOrAreNotMade) {
  for (const int shared_bytes : {cuda::max_shared_bytes, hopper_shared_bytes}) {
    for (int inputs = 1; inputs <= 1 + max_constants; ++inputs) {
      for (const int radius : {0, 1, 2, 3, 4, 5, 6, 9, longest_side}) {
        const std::optional<PencilShape> shape = shape_in(shared_bytes, radius, inputs);
        if (!shape) continue;
        EXPECT_LE(inputs * (shape->ring_size() * sizeof(double) + shape->pieces() * sizeof(int)),
                  shared_bytes);
        EXPECT_GE(shape->ahead, 1);
        EXPECT_EQ(shape->owned.height % batch_rows<double>, 0);
      }
    }
  }
}

TEST(StencilPencils, AreCutAlongZOnlyToKeepTheWorkersBusy) {
  PencilShape shape = shape_in(hopper_shared_bytes, 4, 1).value();
  shape.share_out({512, 512, 512}, 132);
  EXPECT_THAT(shape.count_in({512, 512, 512}), testing::FieldsAre(8, 16, 1));
  shape.share_out({256, 256, 256}, 132);
  EXPECT_THAT(shape.count_in({256, 256, 256}), testing::FieldsAre(4, 8, 4));
}

}  // namespace
}  // namespace stencilsim::detail
