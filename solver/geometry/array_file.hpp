// 2D arrays from HDF5, .npy and PNG files.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/core/extent.hpp"

namespace stencilsim {

/// Says what is wrong with a file, without naming it.
class ArrayFileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Pixels {
  Extent extent;
  /// Row by row, from the lowest y.
  std::vector<double> values;
  /// Only a PNG has it: its values are whole grey levels, from 0 to this, which is 255 or 65535.
  std::optional<double> white;

  double operator()(int x, int y) const { return values[std::int64_t{y} * extent.width + x]; }
  double& operator()(int x, int y) { return values[std::int64_t{y} * extent.width + x]; }

  /// Zeros for an array of this shape, slowest axis first. Throws unless it has rows and columns and nothing
  /// more, and fits into memory twice over, which leaves room for decoding. `most_values` is what the file
  /// could hold at best, so that a false header takes no memory.
  static Pixels for_shape(std::span<const std::uint64_t> shape, double most_values = HUGE_VAL);
};

/// The format is told by the contents. Without a name, an HDF5 file must hold just one 2D dataset.
Pixels read_array_file(const std::filesystem::path& path, const std::string& dataset);

Pixels read_hdf5_array(const std::filesystem::path& path, const std::string& dataset);
Pixels read_npy(const std::filesystem::path& path);
/// Colours become their luma, and transparency shows a white page.
Pixels read_png(const std::filesystem::path& path);

}  // namespace stencilsim
