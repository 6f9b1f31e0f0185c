#include <fmt/format.h>
#include <gmock/gmock.h>
#include <png.h>

#include <thread>

#include "kernels/dispatch.hpp"
#include "solver/pictures/maps.hpp"
#include "solver/pictures/plots.hpp"
#include "solver/run/inspection.hpp"
#include "solver/run/sketches.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim::pictures {
namespace {

struct Picture {
  explicit Picture(const std::filesystem::path& path) {
    png_image image{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(&image, path.c_str()) == 0) throw std::runtime_error(image.message);
    image.format = PNG_FORMAT_BGRA;
    width = image.width;
    pixels.resize(width * image.height);
    if (png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) == 0)
      throw std::runtime_error(image.message);
    for (Colour& pixel : pixels) pixel &= white;
  }

  /// The centre of the pixels that have this colour, in fractions of the sides from the lower left.
  [[nodiscard]] Point centre_of(Colour colour) const {
    const auto count = static_cast<double>(std::ranges::count(pixels, colour));
    Point centre{0, count > 0 ? 1 : NAN};
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      if (pixels[i] != colour) continue;
      centre[0] += static_cast<double>(i % width) / static_cast<double>(width) / count;
      centre[1] -= static_cast<double>(i) / static_cast<double>(pixels.size()) / count;
    }
    return centre;
  }

  std::size_t width;
  std::vector<Colour> pixels;
};

class Drawing : public testing::Test {
 protected:
  void SetUp() override {
    if (!can_draw()) GTEST_SKIP() << "this build has no Cairo";
  }

  [[nodiscard]] Picture drawn(const Figure& figure, const std::string& name = "figure.png") const {
    draw(figure, scratch_.path() / name);
    return Picture(scratch_.path() / name);
  }

  static Results run(const std::string& yaml, const Overrides& overrides = {}) {
    return run_on(*open_device(DeviceKind::cpu, {}), yaml, overrides);
  }

  Scratch scratch_;
};

constexpr const char* box_of_waves = R"(
model: fdtd
units: normalized
grid: {size: [6, 4], spacing: 0.1}
materials: {glass: {epsilon: 2}}
geometry: [{shape: circle, center: [4, 2], radius: 0.5, material: glass}]
sources: [{type: point, position: [2, 2], waveform: {type: ricker, frequency: 0.4}}]
monitors:
  - {name: "µ <&> 100%", type: probe, position: [3, 2.5], fields: [ez, hy]}
  - {name: map, type: field-map, min: [1, 1], max: [5, 3], frequencies: [0.3, 0.4]}
snapshots: none
time: {end: 6}
)";

TEST_F(Drawing, PutsACurveWhereItsValuesAre) {
  const Colour colour = distinct_colour(1);
  const Panel panel{.x = {"x", "1", 0, 10},
                    .y = {"y", "1", 0, 10},
                    .curves = {{{colour, Pen::Style::area}, {{7, 7}, {9, 7}, {9, 9}, {7, 9}}}}};
  const auto [x, y] = drawn({"title", {panel}}).centre_of(colour);
  EXPECT_NEAR(x, 0.8, 0.05);
  EXPECT_NEAR(y, 0.75, 0.05);
}

TEST_F(Drawing, TakesAnyText) {
  for (const std::string& title :
       {std::string("\xff\xfe bad"), std::string(5000, 'w'), std::string("a\0b\n", 4)})
    EXPECT_NE(drawn({title, {Panel{}}}).pixels, drawn({"", {Panel{}}}).pixels);
}

TEST_F(Drawing, GivesTheSamePixelsOnSeveralThreads) {
  MemoryTable table({"x", "y"});
  table.append(std::vector<double>{1, 2, 2, 5, 3, 1});
  const Figure figure = plot_of(table, "title", plain_chart(table.columns()));
  std::array<std::vector<Colour>, 4> pixels;
  {
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < pixels.size(); ++i)
      threads.emplace_back([&, i] { pixels.at(i) = drawn(figure, fmt::format("{}.png", i)).pixels; });
  }
  const Picture alone = drawn(figure);
  EXPECT_GT(std::ranges::count(alone.pixels, distinct_colour(0)), 100);
  for (const std::vector<Colour>& one : pixels) EXPECT_TRUE(one == alone.pixels);
}

TEST_F(Drawing, ThePreviewHasXAcrossAndYUp) {
  const Results results = run(R"(
model: cahn-hilliard
grid: {cells: [1700, 900], spacing: 1}
boundary: no-flux
kappa: 1
initial: "x > 1275 and y < 225 ? 1 : -1"
snapshots: none
time: {steps: 1, step: 1e-9, method: euler}
)");
  const auto [x, y] = Picture(results.folder->path() / "preview.png").centre_of(ColourMap::diverging()(1));
  EXPECT_NEAR(x, 0.75, 0.1);
  EXPECT_NEAR(y, 0.22, 0.1);
}

TEST_F(Drawing, ARunsPicturesFollowItsResults) {
  const Results one = run(box_of_waves);
  const Results other = run(box_of_waves, {"materials.glass.epsilon=4"});
  for (const char* name : {"preview.png", "µ <&> 100%.png", "map.png"})
    EXPECT_FALSE(Picture(one.folder->path() / name).pixels == Picture(other.folder->path() / name).pixels)
        << name;
}

TEST_F(Drawing, TheSetUpReplacesOnlyItsOwnPicture) {
  const auto draw_into_scratch = [&](const Overrides& overrides) {
    const Case job = read_for_cpu(box_of_waves, overrides);
    draw_setup(job, inspect(job, *open_device(DeviceKind::cpu, {})), "title", scratch_.path());
    return scratch_.path() / setup_picture;
  };
  const Colour glass = mixed(distinct_colour(0), white, 0.55);
  const double before = Picture(draw_into_scratch({})).centre_of(glass)[1];
  EXPECT_GT(Picture(draw_into_scratch({"geometry.0.center=[4,2.4]"})).centre_of(glass)[1], before + 0.05);

  const std::filesystem::path theirs = scratch_.write("setup.png", "a user's");
  EXPECT_THROW(draw_into_scratch({}), InputError);
  EXPECT_EQ(read_file(theirs), "a user's");
}

TEST(Sketch, HasTheMaterialsTheAbsorberAndTheMarks) {
  const Case job = read_for_cpu(box_of_waves);
  const Sketch sketch = sketch_of(*job.problem, job.values);
  EXPECT_EQ(sketch.areas.at(sketch.labels.at(20 * 60 + 40)).name, "glass");
  EXPECT_EQ(sketch.areas.at(sketch.labels.at(20 * 60 + 20)).name, "vacuum");
  EXPECT_EQ(sketch.interior, (Corners{{{1, 1}, {5, 3}}}));
  using testing::FieldsAre;
  EXPECT_THAT(sketch.marks,
              testing::UnorderedElementsAre(
                  FieldsAre("", true, Mark::Shape::point, Corners{{{2, 2}, {2, 2}}}),
                  FieldsAre("µ <&> 100%", false, Mark::Shape::point, Corners{{{3, 2.5}, {3, 2.5}}}),
                  FieldsAre("map", false, Mark::Shape::box, Corners{{{1, 1}, {5, 3}}})));
}

}  // namespace
}  // namespace stencilsim::pictures
