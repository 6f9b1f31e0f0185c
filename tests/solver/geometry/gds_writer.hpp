// Puts GDSII streams together, record by record.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace stencilsim::gds_writer {

using Numbers = std::vector<int>;

inline std::string big_endian(std::uint64_t value, int size) {
  std::string bytes;
  for (int i = size - 1; i >= 0; --i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

/// The code's low byte is the type of the values.
inline std::string record(int code, const std::string& body = "") {
  const std::string padded = body + std::string(body.size() % 2, '\0');
  return big_endian(padded.size() + 4, 2) + big_endian(code, 2) + padded;
}

inline std::string integers(int code, const Numbers& values) {
  std::string body;
  for (const int value : values) body += big_endian(value, code % 256 == 3 ? 4 : 2);
  return record(code, body);
}

inline std::string reals(int code, const std::vector<double>& values) {
  std::string body;
  for (const double value : values) {
    const int power = static_cast<int>(std::floor(std::log2(std::abs(value)) / 4)) + 1;
    body += big_endian((value < 0 ? 128 : 0) + 64 + power, 1) +
            big_endian(std::llround(std::ldexp(std::abs(value), 56 - 4 * power)), 7);
  }
  return record(code, body);
}

inline std::string element(int code, const std::string& records, const Numbers& xy) {
  return record(code) + records + integers(0x1003, xy) + record(0x1100);
}

inline std::string boundary(Numbers xy, int layer = 1, int datatype = 0) {
  xy.insert(xy.end(), {xy[0], xy[1]});
  return element(0x0800, integers(0x0D02, {layer}) + integers(0x0E02, {datatype}), xy);
}

inline std::string box(int left, int bottom, int right, int top) {
  return element(0x2D00, integers(0x0D02, {1}) + integers(0x2E02, {0}),
                 {left, bottom, right, bottom, right, top, left, top, left, bottom});
}

inline std::string path(const Numbers& xy, int width, int ends = 0, int before = 0, int after = 0) {
  return element(0x0900,
                 integers(0x0D02, {1}) + integers(0x0E02, {0}) + integers(0x2102, {ends}) +
                     integers(0x0F03, {width}) + integers(0x3003, {before}) + integers(0x3103, {after}),
                 xy);
}

inline std::string label(const std::string& text) {
  return element(0x0C00, integers(0x0D02, {1}) + record(0x1906, text), {0, 0});
}

inline constexpr int mirrored = 0x8000;
inline constexpr int absolute_size_and_angle = 6;

inline std::string pose(int flags, double magnification, double degrees) {
  return integers(0x1A01, {flags}) + reals(0x1B05, {magnification}) + reals(0x1C05, {degrees});
}

inline std::string place(const std::string& cell, const Numbers& at = {0, 0}, const std::string& how = "") {
  return element(0x0A00, record(0x1206, cell) + how, at);
}

/// `corners` are the origin, and the places one beyond the last column and the last row.
inline std::string array(const std::string& cell, int columns, int rows, const Numbers& corners,
                         const std::string& how = "") {
  return element(0x0B00, record(0x1206, cell) + how + integers(0x1302, {columns, rows}), corners);
}

inline std::string cell(const std::string& name, const std::string& elements) {
  return integers(0x0502, Numbers(12)) + record(0x0606, name) + elements + record(0x0700);
}

/// A library whose user unit is 1 µm, which is 100 of its database units.
inline std::string library(const std::string& cells) {
  return integers(0x0002, {600}) + integers(0x0102, Numbers(12)) + record(0x0206, "chip") +
         reals(0x0305, {1e-2, 1e-8}) + cells + record(0x0400);
}

}  // namespace stencilsim::gds_writer
