#include "solver/output/xdmf.hpp"

#include <fmt/format.h>

#include "solver/output/folder.hpp"

namespace stencilsim {
namespace {

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : text)
    safe += c == '&' || c == '<' || c == '>' ? fmt::format("&#{};", int{c}) : std::string{c};
  return safe;
}

std::string mesh(const FrameFormat& format, std::size_t planes) {
  return fmt::format(R"(        <Topology TopologyType="3DCoRectMesh" Dimensions="{} {} {}"/>
        <Geometry GeometryType="ORIGIN_DXDYDZ">
          <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">0 {} {}</DataItem>
          <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">{} {} {}</DataItem>
        </Geometry>
)",
                     planes, format.y.count, format.x.count, format.y.first, format.x.first, format.x.step,
                     format.y.step, format.x.step);
}

std::string attributes(const FrameFormat& format, std::size_t planes, const std::string& file) {
  std::string text;
  for (const Quantity& field : format.fields) {
    text += fmt::format(R"(        <Attribute Name="{0}" AttributeType="Scalar" Center="Node">
          <DataItem Format="HDF" NumberType="Float" Precision="{1}" Dimensions="{2} {3} {4}">{5}:/{0}</DataItem>
        </Attribute>
)",
                        field.name, bytes_of(format.precision), planes, format.y.count, format.x.count,
                        escaped(file));
  }
  return text;
}

/// One of ParaView's readers aborts if the Information stands outside the Domain.
std::string document(const std::string& grid) {
  return fmt::format(R"(<?xml version="1.0"?>
<Xdmf Version="3.0">
  <Domain>
    <Information Name="format" Value="{}"/>
{}  </Domain>
</Xdmf>
)",
                     format_version, grid);
}

}  // namespace

std::string xdmf_index(const FrameFormat& frames, const FrameFormat& setup, std::span<const double> times) {
  std::string grid = "    <Grid Name=\"fields\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";
  const std::string unchanging = mesh(frames, 1) + attributes(setup, 1, file_names::setup);
  for (std::size_t i = 0; i < times.size(); ++i) {
    grid += fmt::format("      <Grid Name=\"frame\" GridType=\"Uniform\">\n        <Time "
                        "Value=\"{:.17g}\"/>\n{}{}      </Grid>\n",
                        times[i], unchanging, attributes(frames, 1, file_names::frame(i)));
  }
  return document(grid + "    </Grid>\n");
}

std::string xdmf_volume(const FrameFormat& format, std::size_t planes, const std::string& file) {
  return document(fmt::format("      <Grid Name=\"planes\" GridType=\"Uniform\">\n{}{}      </Grid>\n",
                              mesh(format, planes), attributes(format, planes, file)));
}

}  // namespace stencilsim
