#include "solver/fdtd/space/crystal_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/space/placement.hpp"

namespace stencilsim::fdtd {
namespace {

bool holds_crystal(const Space& space, int axis, double across, double along) {
  const auto cell = [&](int a, double at) {
    return std::min(static_cast<int>(at), space.mesh().axes[a].cells - 1);
  };
  return space.medium(space.point(space.main(), axis, cell(axis, across), cell(1 - axis, along)))
      .has_crystal();
}

void require_isotropic_outline(const Value& keys, const Space& space) {
  const bool takes_layers = keys["type"].is("far-field") || (keys["type"].is("plane-wave") && keys["min"]);
  for (const auto [normal, position, span] : outline_of(keys, space.mesh())) {
    if (takes_layers && normal == 0) continue;
    for (auto along = static_cast<int>(span.low); along < span.high; ++along) {
      if (!holds_crystal(space, normal, position, along)) continue;
      keys.fail(
          fmt::format("meets an anisotropic material, but a {} is made of the waves of an isotropic one; "
                      "keep the crystal off its line or the edge of its box",
                      keys["type"].text()));
    }
  }
}

void require_isotropic_emitter(const Value& monitor, const Value& sources, const Space& space) {
  const Mesh& mesh = space.mesh();
  for (const Value& source : sources.items()) {
    if (!source["type"].is("point")) continue;
    const Point at = mesh.point_within(source["position"]);
    if (holds_crystal(space, 0, mesh.x().in_cells(at[0]), mesh.y().in_cells(at[1])))
      monitor.fail("has its source in an anisotropic material, but divides by the power in an isotropic one; "
                   "use a flux box around the source");
  }
}

}  // namespace

void check_crystal_limits(const Value& root, const Space& space, Diagnostics& diagnostics) {
  if (std::ranges::none_of(space.materials.materials(), &Material::is_crystal)) return;
  bool is_sound = true;
  for (const char* list : {"sources", "monitors"}) {
    for (const Value& item : root[list].items()) {
      is_sound &= diagnostics.attempt([&] {
        const Value& type = item["type"];
        if (type.is("plane-wave") || type.is("beam") || type.is("far-field") || type.is("projection"))
          require_isotropic_outline(item, space);
        if (type.is("ldos")) require_isotropic_emitter(item, root["sources"], space);
      });
    }
  }
  if (!is_sound) throw AlreadyReported();
}

void refuse_turned_crystal(const Value& keys, const std::vector<YeePoint>& points, const Space& space) {
  for (const YeePoint& point : points) {
    if (const Material& material = *space.medium(point).material; material.is_turned()) {
      keys.fail(fmt::format(
          "crosses the anisotropic material {}, whose axes are turned; the waves across a line are "
          "known only with an angle that is a multiple of 90. Move the line, or use a flux monitor",
          in_quotes(material.name)));
    }
  }
}

}  // namespace stencilsim::fdtd
