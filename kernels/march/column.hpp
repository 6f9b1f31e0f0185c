#pragma once

namespace stencilsim::march {

/// The cells that one march stores: a tile of each plane, through consecutive stored planes.
struct Column {
  int x;
  int y;
  int z;
  int width;
  int height;
  int depth;
};

}  // namespace stencilsim::march
