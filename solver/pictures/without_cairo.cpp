// Takes the place of the folder cairo/.
#include "solver/output/formats.hpp"
#include "solver/pictures/figure.hpp"

namespace stencilsim::pictures {

bool can_draw() { return false; }

void draw(const Figure& /*figure*/, const Destination& destination) {
  throw OutputError("cannot draw " + destination.shown.string() + ": this build has no Cairo");
}

}  // namespace stencilsim::pictures
