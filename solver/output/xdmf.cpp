#include "solver/output/xdmf.hpp"

#include <fmt/format.h>

#include <cmath>

#include "solver/output/file_names.hpp"
#include "solver/output/files.hpp"

namespace stencilsim {
namespace {

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : text)
    safe += c == '&' || c == '<' || c == '>' ? fmt::format("&#{};", int{c}) : std::string{c};
  return safe;
}

std::string mesh(const FrameFormat& format, std::size_t planes) {
  const Scale z = format.z.value_or(Scale{0, 0, format.x.step});
  return fmt::format(R"(        <Topology TopologyType="3DCoRectMesh" Dimensions="{} {} {}"/>
        <Geometry GeometryType="ORIGIN_DXDYDZ">
          <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">{} {} {}</DataItem>
          <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">{} {} {}</DataItem>
        </Geometry>
)",
                     planes, format.y.count, format.x.count, z.first, format.y.first, format.x.first, z.step,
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
std::string opening() {
  return fmt::format(R"(<?xml version="1.0"?>
<Xdmf Version="3.0">
  <Domain>
    <Information Name="format" Value="{}"/>
)",
                     format_version);
}
constexpr const char* closing = "  </Domain>\n</Xdmf>\n";

/// ParaView's XDMF 2 reader takes times for equal that differ by no more than a double's epsilon, and then
/// shows nothing. Returns how many of the index's units make one of the frames': 1, or 1e15 for femtoseconds.
double time_factor(std::span<const double> times) {
  constexpr double least_gap = 2.5e-16;
  double factor = 1;
  double previous = NAN;
  for (const double time : times) {
    if (std::isnan(time)) continue;
    while (time > previous && (time - previous) * factor < least_gap) factor *= 1e15;
    previous = time;
  }
  return factor;
}

}  // namespace

void write_xdmf_index(const Destination& destination, const FrameFormat& frames, const FrameFormat& setup,
                      std::span<const double> times) {
  const std::size_t planes = frames.z ? frames.z->count : 1;
  const std::string unchanging = mesh(frames, planes) + attributes(setup, planes, file_names::setup);
  const double factor = time_factor(times);
  write_whole_in_pieces(destination, [&](const AddText& add) {
    add(opening());
    if (factor != 1) add(fmt::format("    <Information Name=\"time_factor\" Value=\"{}\"/>\n", factor));
    add("    <Grid Name=\"fields\" GridType=\"Collection\" CollectionType=\"Temporal\">\n");
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (std::isnan(times[i])) continue;
      add(fmt::format("      <Grid Name=\"frame\" GridType=\"Uniform\">\n        <Time "
                      "Value=\"{:.17g}\"/>\n{}{}      </Grid>\n",
                      times[i] * factor, unchanging, attributes(frames, planes, file_names::frame(i))));
    }
    add("    </Grid>\n");
    add(closing);
  });
}

std::string xdmf_volume(const FrameFormat& format, std::size_t planes, const std::string& file) {
  return fmt::format("{}      <Grid Name=\"planes\" GridType=\"Uniform\">\n{}{}      </Grid>\n{}", opening(),
                     mesh(format, planes), attributes(format, planes, file), closing);
}

}  // namespace stencilsim
