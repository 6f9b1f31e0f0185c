// A dataset's values as its attributes mean them, by the conventions of netCDF.
#pragma once

#include <hdf5.h>

#include <span>
#include <string>

namespace stencilsim {

/// The value of a text attribute. Several strings are joined by commas. Empty if there is no such attribute.
std::string text_attribute(hid_t object, const char* name);

bool holds_real_numbers(hid_t dataset);

/// Reads a dataset. Packed values are scaled and shifted, and missing ones become NaN.
void read_unpacked(hid_t dataset, std::span<double> values);

/// Like read_unpacked(), and turns percent into fractions. Throws for an attribute such as `gain`, which no
/// convention says how to apply.
void read_quantity(hid_t dataset, std::span<double> values);

}  // namespace stencilsim
