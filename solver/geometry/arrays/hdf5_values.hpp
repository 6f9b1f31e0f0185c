// A dataset's values as its attributes mean them, by the conventions of netCDF.
#pragma once

#include <hdf5.h>

#include <span>
#include <string>

namespace stencilsim {

/// Empty if the object has no such text.
std::string text_attribute(hid_t object, const char* name);

bool holds_real_numbers(hid_t dataset);

/// Packed values are scaled and shifted, and missing ones become NaN.
void read_unpacked(hid_t dataset, std::span<double> values);

}  // namespace stencilsim
