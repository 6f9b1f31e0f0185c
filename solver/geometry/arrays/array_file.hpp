// 2D arrays from HDF5, NumPy, PNG and text files.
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

  /// Zeros for an array of this shape as it is stored, slowest axis first. Throws unless it has rows and
  /// columns and nothing more, and fits into memory twice over, which leaves room for decoding. `most_values`
  /// is what the file could hold at best, so that a false header takes no memory.
  static Pixels for_shape(std::span<const std::uint64_t> shape, double most_values = HUGE_VAL);
};

/// The format is told by the contents. Without a name, a file must hold just one 2D array.
Pixels read_array_file(const std::filesystem::path& path, const std::string& dataset);

/// The most bytes that one byte of a deflated stream can stand for.
inline constexpr double best_deflation = 1032;

struct StoredArray {
  std::string name;
  std::vector<std::uint64_t> shape;
};

/// The name that was asked for, if it is there, or else that of the only matrix.
std::string choose_array(const std::vector<StoredArray>& arrays, const std::string& dataset);

bool is_hdf5_file(const std::filesystem::path& path);
/// Also netCDF-4 and MATLAB 7.3, as their attributes describe the array.
Pixels read_hdf5_array(const std::filesystem::path& path, const std::string& dataset);
Pixels read_npy(const std::filesystem::path& path);
Pixels read_npz(const std::filesystem::path& path, const std::string& dataset);
/// A line is a row, and the first is the lowest. Throws InputError with the line.
Pixels read_text_array(const std::filesystem::path& path);
/// Colours become their luma, and transparency shows a white page.
Pixels read_png(const std::filesystem::path& path);

}  // namespace stencilsim
