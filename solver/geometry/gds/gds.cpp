#include "solver/geometry/gds/gds.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "kernels/core/host_limits.hpp"
#include "solver/geometry/gds/layer.hpp"
#include "solver/geometry/shapes/shape_union.hpp"

namespace stencilsim {
namespace {

gds::Library read_library(const std::filesystem::path& path) {
  // The parsed cells take several times as much memory as the file's bytes.
  constexpr double growth = 8;
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error) throw gds::LayoutError(exists(path, error) ? "it is not a plain file" : "there is no such file");
  if (growth * static_cast<double>(size) > free_host_bytes())
    throw gds::LayoutError("it does not fit into memory");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw gds::LayoutError(std::generic_category().message(errno));
  return gds::parse_library(bytes);
}

gds::LayerChoice read_layer(const Value& layer) {
  gds::LayerChoice choice{static_cast<int>(layer.part(0).integer())};
  if (layer.kind() == Value::Kind::list) choice.datatype = static_cast<int>(layer.part(1).integer());
  return choice;
}

}  // namespace

std::unique_ptr<Shape> read_gds(const Value& shape, LayoutUnit unit, Diagnostics& diagnostics) {
  const Point offset = shape["offset"].pair();
  try {
    const gds::Library library = read_library(shape["file"].text());
    const std::string cell = shape["cell"] ? shape["cell"].text() : gds::top_cell(library);
    const double scale = unit == LayoutUnit::metre ? library.in_metres : library.in_user_units;
    gds::FlatLayer layer = gds::flatten_layer(library, cell, read_layer(shape["layer"]));
    if (!layer.absent_cells.empty())
      shape["file"].warn(diagnostics, gds::describe_absent(layer.absent_cells));
    std::vector<std::unique_ptr<Shape>> polygons;
    for (Corners& corners : layer.polygons) {
      for (Point& corner : corners) corner = {offset[0] + scale * corner[0], offset[1] + scale * corner[1]};
      // Fill as layout viewers do, since a waveguide may cross itself.
      polygons.push_back(make_polygon(corners, FillRule::nonzero));
    }
    return make_union(std::move(polygons));
  } catch (const gds::LayoutError& error) {
    shape["file"].fail(fmt::format("cannot use {}: {}", shape["file"].text(), error.what()));
  }
}

ShapeKind gds_kind() {
  using namespace schema;
  const Type label = integer(0, 65535);
  Type with_datatype = pair(label);
  with_datatype.takes_slash = true;
  return {variant(
      "gds",
      {required("file", file(), "The GDSII file to read."),
       required("layer", either({label, with_datatype}),
                "The layer to draw: N for all its datatypes, or N/DATATYPE or [N, DATATYPE] for one."),
       optional("cell", text(),
                "The layout's cell to draw. The default is the top cell, which no other cell places."),
       with_default("offset", point(), "[0, 0]", "The position at which the cell's origin is placed.")},
      "The polygons on one layer of a GDSII layout.")};
}

}  // namespace stencilsim
