#include "solver/fdtd/space/corrections.hpp"

namespace stencilsim::fdtd {

std::optional<std::string> corrected_since_format_1(const Space& space, const std::vector<Material>& given) {
  const bool is_smoothed = space.materials.options().smoothing && given.size() > 1;
  bool of_materials = false;
  for (Label label = 0; label < given.size(); ++label) {
    const Material& material = given[label];
    const bool is_coupled_with_losses = material.conductivity > 0 && !space.polarization->is_tm();
    const bool has_new_outline = material.is_perfect_conductor || is_coupled_with_losses ||
                                 space.materials.is_metal(label) ||
                                 space.materials.behaviour(label).is_strong;
    of_materials |= !material.poles.empty() || (is_smoothed && has_new_outline);
  }
  if (space.absorber.is_quiet()) return of_materials ? std::optional("the materials") : std::nullopt;
  return of_materials ? "the materials and the absorber" : "the absorber";
}

}  // namespace stencilsim::fdtd
