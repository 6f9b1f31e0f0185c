#include "solver/pictures/cairo/canvas.hpp"

#include <mutex>
#include <numbers>
#include <stdexcept>

namespace stencilsim::pictures {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

/// All canvases share Cairo's fonts and their caches, so threads take turns with text.
std::unique_lock<std::mutex> lock_fonts() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

Surface surface_over(Colour* pixels, Extent size) {
  return {cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels), CAIRO_FORMAT_RGB24,
                                              size.width, size.height,
                                              size.width * static_cast<int>(sizeof(Colour))),
          cairo_surface_destroy};
}

bool is_finite(Point point) { return std::isfinite(point[0]) && std::isfinite(point[1]); }

/// Clamps a coordinate to what Cairo's fixed-point numbers can hold.
double within_reach(double coordinate) { return std::clamp(coordinate, -3e4, 3e4); }

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

}  // namespace

Canvas::Canvas(Extent size)
    : size_(size),
      pixels_(size.cells(), white),
      context_(cairo_create(surface_over(pixels_.data(), size).get()), cairo_destroy) {
  cairo_set_line_join(context_.get(), CAIRO_LINE_JOIN_BEVEL);
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_set_font_options(context_.get(), options);
  cairo_font_options_destroy(options);
  const auto lock = lock_fonts();
  cairo_select_font_face(context_.get(), "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
}

Canvas::~Canvas() {
  const auto lock = lock_fonts();
  context_.reset();
}

void Canvas::set_colour(Colour colour, double opacity) {
  const auto channel = [&](unsigned shift) { return ((colour >> shift) & 0xffU) / 255.0; };
  cairo_set_source_rgba(context_.get(), channel(16), channel(8), channel(0), opacity);
}

void Canvas::trace(std::span<const Point> points) {
  for (const Point& point : points) {
    if (is_finite(point)) {
      cairo_line_to(context_.get(), within_reach(point[0]), within_reach(point[1]));
    } else {
      cairo_new_sub_path(context_.get());
    }
  }
}

void Canvas::stroke(std::span<const Point> points, Colour colour, double width, bool is_dashed) {
  constexpr std::size_t long_path = 400;
  constexpr std::array dashes{7.0, 5.0};
  trace(points);
  set_colour(colour);
  cairo_set_line_width(context_.get(), width);
  cairo_set_dash(context_.get(), dashes.data(), is_dashed ? dashes.size() : 0, 0);
  // A long zigzag takes several times as long with the best edges.
  cairo_set_antialias(context_.get(),
                      points.size() > long_path ? CAIRO_ANTIALIAS_FAST : CAIRO_ANTIALIAS_DEFAULT);
  cairo_stroke(context_.get());
}

void Canvas::stroke_pairs(std::span<const Point> ends, Colour colour, double width) {
  for (; ends.size() >= 2; ends = ends.subspan(2)) {
    cairo_new_sub_path(context_.get());
    trace(ends.first(2));
  }
  stroke({}, colour, width);
}

void Canvas::fill(std::span<const Point> polygon, Colour colour, double opacity) {
  trace(polygon);
  set_colour(colour, opacity);
  cairo_fill(context_.get());
}

void Canvas::dot(Point centre, double radius, Colour colour) {
  if (!is_finite(centre)) return;
  cairo_arc(context_.get(), within_reach(centre[0]), within_reach(centre[1]), radius, 0,
            2 * std::numbers::pi);
  fill({}, colour);
}

void Canvas::paint(const Raster& raster, Point from, Point to) {
  cairo_t* context = context_.get();
  const Point scale{(to[0] - from[0]) / raster.size.width, (to[1] - from[1]) / raster.size.height};
  if (!std::isnormal(scale[0] * scale[1])) return;
  // The cast is safe, since Cairo only reads a source surface.
  const Surface image = surface_over(const_cast<Colour*>(raster.pixels.data()), raster.size);
  cairo_save(context);
  cairo_translate(context, from[0], from[1]);
  cairo_scale(context, scale[0], scale[1]);
  cairo_set_source_surface(context, image.get(), 0, 0);
  cairo_pattern_set_extend(cairo_get_source(context), CAIRO_EXTEND_PAD);
  // Averaging is slow, and needed only where interpolation would skip pixels.
  const bool shrinks_much = std::min(std::abs(scale[0]), std::abs(scale[1])) < 0.45;
  cairo_pattern_set_filter(cairo_get_source(context),
                           shrinks_much ? CAIRO_FILTER_GOOD : CAIRO_FILTER_BILINEAR);
  cairo_paint(context);
  cairo_restore(context);
}

void Canvas::clip(const Rectangle& area) {
  trace(area.outline());
  cairo_clip(context_.get());
}

void Canvas::unclip() { cairo_reset_clip(context_.get()); }

std::string Canvas::prepare(std::string text, const Lettering& lettering) const {
  cairo_set_font_size(context_.get(), lettering.size);
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  // Showing bad text would spoil the whole canvas; this call only reports it.
  cairo_glyph_t* glyphs = nullptr;
  int count = 0;
  if (cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(context_.get()), 0, 0, text.c_str(), -1, &glyphs,
                                       &count, nullptr, nullptr, nullptr) != CAIRO_STATUS_SUCCESS) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte > '~'; }, '?');
  }
  cairo_glyph_free(glyphs);
  return text;
}

void Canvas::write(const std::string& text, Point place, const Lettering& lettering) {
  if (!is_finite(place)) return;
  constexpr double half_height_of_digits = 0.36;
  const double width = width_of(text, lettering);
  cairo_t* context = context_.get();
  const auto lock = lock_fonts();
  cairo_save(context);
  cairo_translate(context, std::round(within_reach(place[0])), std::round(within_reach(place[1])));
  if (lettering.runs_upward) cairo_rotate(context, -std::numbers::pi / 2);
  cairo_move_to(context, std::round(-lettering.anchor * width),
                std::round(half_height_of_digits * lettering.size));
  set_colour(lettering.colour);
  cairo_show_text(context, prepare(text, lettering).c_str());
  cairo_new_path(context);
  cairo_restore(context);
}

double Canvas::width_of(const std::string& text, const Lettering& lettering) const {
  const auto lock = lock_fonts();
  cairo_text_extents_t extents{};
  cairo_text_extents(context_.get(), prepare(text, lettering).c_str(), &extents);
  return extents.x_advance;
}

std::string Canvas::shortened(const std::string& text, double width, const Lettering& lettering) const {
  constexpr std::size_t longest = 200;
  std::string shown = text;
  for (std::size_t kept = std::min(text.size(), longest) / 2; kept > 0 && width_of(shown, lettering) > width;
       --kept) {
    std::size_t head = kept;
    std::size_t tail = text.size() - kept;
    while (head > 0 && continues_character(text[head])) --head;
    while (tail < text.size() && continues_character(text[tail])) ++tail;
    shown = text.substr(0, head) + "…" + text.substr(tail);
  }
  return shown;
}

std::span<const Colour> Canvas::finish() {
  if (const cairo_status_t status = cairo_status(context_.get()); status != CAIRO_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cannot draw a picture: ") + cairo_status_to_string(status));
  cairo_surface_flush(cairo_get_target(context_.get()));
  return pixels_;
}

}  // namespace stencilsim::pictures
