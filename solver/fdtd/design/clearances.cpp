#include "solver/fdtd/design/clearances.hpp"

#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

/// Whether the line or the outline of the box that a record gives comes near the region, if it is made
/// thicker by `margin` cells on every side.
bool meets(const Value& keys, const DesignRegion& region, const Mesh& mesh, double margin = 0) {
  const Value* first = keys.find("from") != nullptr ? keys.find("from") : keys.find("min");
  const Value* last = keys.find("to") != nullptr ? keys.find("to") : keys.find("max");
  if (first == nullptr || last == nullptr) return false;
  Box box{};
  for (const int a : {0, 1}) {
    const auto [low, high] =
        std::minmax({mesh.axes[a].in_cells(first->pair()[a]), mesh.axes[a].in_cells(last->pair()[a])});
    box[a] = {low, high};
  }
  for (const int a : {0, 1}) {
    for (const double at : {box[a].low, box[a].high}) {
      Box side = box;
      side[a] = {at, at};
      for (Interval& along : side) along = {along.low - margin, along.high + margin};
      if (region.is_near(side)) return true;
    }
  }
  return false;
}

/// A scattering monitor measures on either side of the edge of a plane wave's box. Its own check of the
/// materials there sees only the initial density.
void require_room_to_measure(const Value& monitor, const Value& sources, const Study& study) {
  // With the cell that any source keeps, this makes four.
  constexpr double margin = 3;
  for (const Value& source : sources.items()) {
    if (source["type"].is("plane-wave") && source["min"] &&
        meets(source, study.design.value(), study.space().mesh(), margin))
      monitor.fail("needs four cells between the design region and the edge of the plane wave's box");
  }
}

}  // namespace

void check_clearances(const Value& root, const Study& study, Diagnostics& diagnostics) {
  const DesignRegion& region = study.design.value();
  const auto keep_clear = [&](const Value& item, const Value& place) {
    if (meets(place, region, study.space().mesh()))
      item.fail("is a " + item["type"].text() +
                " that meets the design region. Keep it at least a cell away, "
                "since it needs to know its materials beforehand");
  };
  for (const Value& source : root["sources"].items()) {
    diagnostics.attempt([&] {
      if (!is_any_of(source["type"].text(), {"point", "line"})) keep_clear(source, source);
    });
  }
  const bool is_lossy = region.contrast().conductivity != 0 ||
                        study.space().materials.materials()[region.first_material()].conductivity != 0;
  for (const Value& monitor : root["monitors"].items()) {
    diagnostics.attempt([&] {
      const std::string& type = monitor["type"].text();
      if (is_any_of(type, {"port", "modes", "far-field", "projection"})) keep_clear(monitor, monitor);
      if (type == "scattering") require_room_to_measure(monitor, root["sources"], study);
      if (type == "transmission") keep_clear(monitor, monitor["input"]);
      if (type == "absorption" && is_lossy)
        monitor.fail("cannot tell what a design's lossy materials absorb; put a flux box around the region");
    });
  }
}

}  // namespace stencilsim::fdtd
