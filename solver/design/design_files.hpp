// The files that show a design.
#pragma once

#include "solver/design/pixel_grid.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::design {

struct NamedPixels {
  std::string name;
  Density values;
};

/// Adds NAME.h5, with a dataset for each of the `planes`, and NAME.png. Each rank passes the same values.
void add_maps(const std::string& name, const PixelGrid& grid, const std::vector<NamedPixels>& planes,
              const OutputSpec& spec, const Team& team, Findings& findings);

/// NAME.gds, with the solid pixels on layer 1.
WholeFile layout_file(const std::string& name, const PixelGrid& grid, const Density& density,
                      const OutputSpec& spec);

}  // namespace stencilsim::design
