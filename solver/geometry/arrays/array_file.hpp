// 2D and 3D arrays from HDF5, NumPy, PNG and text files.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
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

/// Whether an array may have a third axis.
enum class Rank : std::uint8_t { plane, plane_or_volume };

struct Pixels {
  /// The rows are those of all planes.
  Extent extent;
  /// The values row by row, from the lowest y.
  std::vector<double> values;
  /// The value of white, 255 or 65535. Only a PNG has it, whose values are whole grey levels from 0 up to it.
  std::optional<double> white;
  int planes = 1;

  double operator()(int x, int y) const { return values[std::int64_t{y} * extent.width + x]; }
  double& operator()(int x, int y) { return values[std::int64_t{y} * extent.width + x]; }

  /// Allocates zeros for a stored shape, slowest axis first. Throws unless it has the rank and fits into
  /// memory twice over, which leaves room for decoding. `most_values` is the most that the file could hold,
  /// so that a false header takes no memory.
  static Pixels for_shape(std::span<const std::uint64_t> shape, double most_values = HUGE_VAL,
                          Rank rank = Rank::plane);
};

/// Reads an array, and recognises the format by the file's contents. If `dataset` is empty, the file must
/// hold just one 2D or 3D array.
Pixels read_array_file(const std::filesystem::path& path, const std::string& dataset, Rank rank);

/// The most bytes that one byte of a deflated stream can stand for.
inline constexpr double best_deflation = 1032;

struct StoredArray {
  std::string name;
  std::vector<std::uint64_t> shape;
};

/// Returns `dataset` if an array has that name or, if `dataset` is empty, the name of the only matrix. Throws
/// ArrayFileError otherwise.
std::string choose_array(const std::vector<StoredArray>& arrays, const std::string& dataset);

bool is_hdf5_file(const std::filesystem::path& path);
/// Reads HDF5, including netCDF-4 and MATLAB 7.3, and follows the attributes that describe the array.
Pixels read_hdf5_array(const std::filesystem::path& path, const std::string& dataset, Rank rank);
/// The stream holds at most `bytes`.
Pixels read_npy(std::istream& in, double bytes, Rank rank = Rank::plane);
Pixels read_npz(const std::filesystem::path& path, const std::string& dataset, Rank rank);
/// Reads a matrix in which each line is a row, and the first has the lowest y. Throws InputError with the
/// line.
Pixels read_text_array(const std::filesystem::path& path);
/// Colours become their luma, and transparency shows a white page.
Pixels read_png(const std::filesystem::path& path);

}  // namespace stencilsim
