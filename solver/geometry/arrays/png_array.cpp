#include <png.h>

#include <array>
#include <cmath>
#include <fstream>

#include "solver/geometry/arrays/array_file.hpp"

namespace stencilsim {
namespace {

/// libpng's state, reading from a stream, with its errors as exceptions.
class Decoder {
 public:
  explicit Decoder(std::istream& in)
      : png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw ArrayFileError("libpng did not start");
    png_set_read_fn(png_, &in, [](png_structp png, png_bytep to, std::size_t count) {
      auto& from = *static_cast<std::istream*>(png_get_io_ptr(png));
      if (!from.read(reinterpret_cast<char*>(to), static_cast<std::streamsize>(count)))
        fail(png, "cut short");
    });
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Pixels read(double file_bytes) {
    png_read_info(png_, info_);
    const int pixel_bits = png_get_bit_depth(png_, info_) * png_get_channels(png_, info_);
    Pixels pixels = Pixels::for_shape(
        std::array<std::uint64_t, 2>{png_get_image_height(png_, info_), png_get_image_width(png_, info_)},
        8 * file_bytes * best_deflation / pixel_bits);
    const double white = png_get_bit_depth(png_, info_) == 16 ? full : 255;
    const std::vector<Colour> colours = read_colours(pixels.extent);
    for (std::size_t i = 0; i < colours.size(); ++i)
      pixels.values[i] = std::round(white * colours[i].lightness());
    pixels.white = white;
    return pixels;
  }

 private:
  static constexpr int full = 65535;

  /// Red, green, blue and opacity, each in two bytes with the high one first.
  struct Colour {
    std::array<png_byte, 8> bytes;

    [[nodiscard]] double part(std::size_t i) const {
      return (256.0 * bytes[2 * i] + bytes[2 * i + 1]) / full;
    }
    /// The luma by ITU-R BT.601, over a white background.
    [[nodiscard]] double lightness() const {
      return std::lerp(1.0, 0.299 * part(0) + 0.587 * part(1) + 0.114 * part(2), part(3));
    }
  };

  [[noreturn]] static void fail(png_structp /*png*/, png_const_charp reason) {
    throw ArrayFileError(std::string("it is damaged: ") + reason);
  }

  /// Reads all pixels, with the bottom row first.
  std::vector<Colour> read_colours(Extent extent) {
    png_set_expand_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, full, PNG_FILLER_AFTER);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    if (png_get_rowbytes(png_, info_) != sizeof(Colour) * extent.width) fail(png_, "unknown colour type");
    std::vector<Colour> colours(extent.cells());
    std::vector<png_bytep> rows;
    for (std::int64_t y = extent.height - 1; y >= 0; --y)
      rows.push_back(colours[y * extent.width].bytes.data());
    png_read_image(png_, rows.data());
    return colours;
  }

  png_structp png_;
  png_infop info_;
};

}  // namespace

Pixels read_png(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  return Decoder(in).read(static_cast<double>(file_size(path)));
}

}  // namespace stencilsim
