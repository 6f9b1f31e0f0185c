#pragma once

#include <cstdint>

namespace stencilsim::gds {

/// The records that matter here, by their names in the format.
enum class Code : std::uint8_t {
  header = 0x00,
  bgnlib = 0x01,
  libname = 0x02,
  units = 0x03,
  endlib = 0x04,
  bgnstr = 0x05,
  strname = 0x06,
  endstr = 0x07,
  boundary = 0x08,
  path = 0x09,
  sref = 0x0A,
  aref = 0x0B,
  text = 0x0C,
  layer = 0x0D,
  datatype = 0x0E,
  width = 0x0F,
  xy = 0x10,
  endel = 0x11,
  sname = 0x12,
  colrow = 0x13,
  node = 0x15,
  strans = 0x1A,
  mag = 0x1B,
  angle = 0x1C,
  pathtype = 0x21,
  box = 0x2D,
  boxtype = 0x2E,
  bgnextn = 0x30,
  endextn = 0x31,
  last = 0x3B,
};

}  // namespace stencilsim::gds
