#include "solver/output/xdmf.hpp"

#include <fmt/format.h>

#include "solver/output/folder.hpp"

namespace stencilsim {
namespace {

std::string mesh(const FrameFormat& format) {
  return fmt::format(R"(        <Topology TopologyType="3DCoRectMesh" Dimensions="1 {} {}"/>
        <Geometry GeometryType="ORIGIN_DXDYDZ">
          <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">0 {} {}</DataItem>
          <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">{} {} {}</DataItem>
        </Geometry>
)",
                     format.y.count, format.x.count, format.y.first, format.x.first, format.x.step,
                     format.y.step, format.x.step);
}

/// The names are the program's own, so none needs escaping.
std::string attributes(const FrameFormat& format, const std::string& file) {
  std::string text;
  for (const Quantity& field : format.fields) {
    text += fmt::format(R"(        <Attribute Name="{0}" AttributeType="Scalar" Center="Node">
          <DataItem Format="HDF" NumberType="Float" Precision="{1}" Dimensions="1 {2} {3}">{4}:/{0}</DataItem>
        </Attribute>
)",
                        field.name, bytes_of(format.precision), format.y.count, format.x.count, file);
  }
  return text;
}

}  // namespace

std::string xdmf_index(const FrameFormat& frames, const FrameFormat& setup, std::span<const double> times) {
  std::string text = fmt::format(R"(<?xml version="1.0"?>
<Xdmf Version="3.0">
  <Domain>
    <Information Name="format" Value="{}"/>
    <Grid Name="fields" GridType="Collection" CollectionType="Temporal">
)",
                                 format_version);
  const std::string unchanging = mesh(frames) + attributes(setup, file_names::setup);
  for (std::size_t i = 0; i < times.size(); ++i) {
    text += fmt::format("      <Grid Name=\"frame\" GridType=\"Uniform\">\n        <Time "
                        "Value=\"{:.17g}\"/>\n{}{}      </Grid>\n",
                        times[i], unchanging, attributes(frames, file_names::frame(i)));
  }
  return text + "    </Grid>\n  </Domain>\n</Xdmf>\n";
}

}  // namespace stencilsim
