#include "solver/fdtd/space/kerr_limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/space/placement.hpp"

namespace stencilsim::fdtd {
namespace {

bool has_kerr_effect(const Space& space, int axis, int across, int along) {
  return std::ranges::any_of(space.polarization->components, [&](const Component& component) {
    const YeePoint point = space.point(component, axis, across, along);
    return component.is_electric && space.materials.kerr(component, point.x, point.y).own != 0;
  });
}

void require_linear_outline(const Value& keys, const Space& space) {
  for (const auto [normal, position, span] : outline_of(keys, space.mesh())) {
    for (auto along = static_cast<int>(span.low); along < span.high; ++along) {
      if (!has_kerr_effect(space, normal, static_cast<int>(position), along)) continue;
      keys.fail(fmt::format("meets a material with chi3, but a {} is made of the waves of linear ones; keep "
                            "that material off its line or the edge of its box",
                            keys["type"].text()));
    }
  }
}

}  // namespace

void check_kerr_limits(const Value& root, const Space& space, Diagnostics& diagnostics) {
  const std::vector<Material>& materials = space.materials.materials();
  const auto nonlinear = std::ranges::find_if(materials, &Material::is_nonlinear);
  if (nonlinear == materials.end()) return;
  bool is_sound = true;
  const auto refuse = [&](const Value& key, std::string_view reason) {
    is_sound &= diagnostics.attempt([&] {
      key.fail(fmt::format("cannot be used with the chi3 of {}: {}", in_quotes(nonlinear->name), reason));
    });
  };
  constexpr std::string_view for_bloch =
      "a Bloch phase needs complex fields, and a Kerr effect real ones. Use a beam, or a plane-wave "
      "with a box";
  if (root["bloch"]) refuse(root["bloch"], for_bloch);
  if (root["design"]) refuse(root["design"], "the adjoint method needs linear materials");
  for (const char* list : {"sources", "monitors"}) {
    for (const Value& item : root[list].items()) {
      is_sound &= diagnostics.attempt([&] {
        const Value& type = item["type"];
        if (type.is("transmission")) {
          refuse(item, "its reference run cannot be subtracted from a nonlinear one. Use a flux or a port, "
                       "with 'relative_to: source'");
        } else if (type.is("far-field") || type.is("projection") || (type.is("plane-wave") && item["min"])) {
          require_linear_outline(item, space);
        } else if (type.is("plane-wave") && item["angle"] && !root["bloch"] &&
                   space.grid.bloch.is_complex()) {
          refuse(item["angle"], for_bloch);
        }
      });
    }
  }
  if (!is_sound) throw AlreadyReported();
}

}  // namespace stencilsim::fdtd
