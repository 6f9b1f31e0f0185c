#include "solver/pictures/cairo/png_encoder.hpp"

#include <png.h>
#include <zlib.h>

#include <bit>
#include <csetjmp>
#include <new>

#include "solver/pictures/signature.hpp"

namespace stencilsim::pictures {
namespace {

static_assert(std::endian::native == std::endian::little, "a Colour's bytes are taken as blue, green, red");

/// The string has reserved room for the whole file, so nothing is thrown through libpng.
void append_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
}

/// libpng jumps back here on an error, so this function holds nothing with a destructor.
bool write_rows(png_structp png, png_infop info, const png_text& maker, const Colour* pixels, Extent size) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  png_set_IHDR(png, info, size.width, size.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_filter(png, 0, PNG_FILTER_UP);
  png_set_compression_level(png, Z_BEST_SPEED);
  png_set_compression_strategy(png, Z_RLE);
  png_set_text(png, info, &maker, 1);
  png_write_info(png, info);
  png_set_filler(png, 0, PNG_FILLER_AFTER);
  png_set_bgr(png);
  for (int y = 0; y < size.height; ++y)
    png_write_row(png, reinterpret_cast<png_const_bytep>(pixels + y * size.width));
  png_write_end(png, nullptr);
  return true;
}

}  // namespace

std::string encode_png(std::span<const Colour> pixels, Extent size) {
  std::string key = signature_key;
  std::string text = signature();
  const png_text maker{PNG_TEXT_COMPRESSION_NONE, key.data(), text.data()};
  std::string bytes;
  bytes.reserve(pixels.size_bytes());
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  if (info != nullptr) png_set_write_fn(png, &bytes, append_bytes, [](png_structp) {});
  const bool is_written = info != nullptr && write_rows(png, info, maker, pixels.data(), size);
  png_destroy_write_struct(&png, &info);
  if (!is_written) throw std::bad_alloc();
  return bytes;
}

}  // namespace stencilsim::pictures
