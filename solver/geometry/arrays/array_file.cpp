#include "solver/geometry/arrays/array_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "kernels/core/host_limits.hpp"
#include "solver/case/text/words.hpp"
#include "solver/geometry/arrays/array_axes.hpp"

namespace stencilsim {
namespace {

/// Throws unless these first bytes of a file look like text. The message names a known but unsupported
/// format.
void require_text(std::string_view start) {
  if (start.starts_with("MATLAB 5.0"))
    throw ArrayFileError("it is in MATLAB's older format; save it with -v7.3");
  if (start.find('\0') == std::string_view::npos || start.starts_with("\xFF\xFE") ||
      start.starts_with("\xFE\xFF"))
    return;
  if (start.starts_with("CDF")) throw ArrayFileError("it is in netCDF's classic format; save it as netCDF-4");
  throw ArrayFileError("it is not an HDF5, netCDF-4, MATLAB 7.3, .npy, .npz, PNG or text file");
}

/// Whether a stored shape is (nz, ny, nx), with more than one plane, after any sides of 1.
bool is_volume(std::span<const std::uint64_t> shape) {
  return shape.end() - std::ranges::find_if(shape, [](std::uint64_t side) { return side != 1; }) == 3;
}

std::ptrdiff_t count_long_sides(std::span<const std::uint64_t> shape) {
  return std::ranges::count_if(shape, [](std::uint64_t side) { return side > 1; });
}

}  // namespace

Pixels Pixels::for_shape(std::span<const std::uint64_t> shape, double most_values, Rank rank) {
  const auto refuse = [&](std::string_view reason) {
    return ArrayFileError(fmt::format("its array has the shape ({}), {}", fmt::join(shape, ", "), reason));
  };
  const bool has_planes = rank == Rank::plane_or_volume && is_volume(shape);
  if (!has_planes && count_long_sides(shape) > 2)
    throw refuse(rank == Rank::plane ? "where a 2D grid needs rows and columns"
                                     : "where a 3D grid needs [y, x] or [z, y, x]");
  const std::size_t first = has_planes ? shape.size() - 2 : first_plane_axis(shape);
  const std::uint64_t planes = has_planes ? shape[first - 1] : 1;
  // Either side alone is too long before the product can overflow.
  const std::uint64_t height = std::min<std::uint64_t>(planes, longest_side + 1) *
                               std::min<std::uint64_t>(shape[first], longest_side + 1);
  const std::uint64_t width = shape[first + 1];
  if (std::min(width, height) == 0) throw refuse("which is empty");
  if (std::max(width, height) > longest_side ||
      2.0 * sizeof(double) * static_cast<double>(width * height) > free_host_bytes()) {
    throw refuse("which does not fit into memory");
  }
  if (static_cast<double>(width * height) > most_values) throw refuse("but the file is cut short");
  return {{static_cast<int>(width), static_cast<int>(height)},
          std::vector<double>(width * height),
          {},
          static_cast<int>(planes)};
}

std::string choose_array(const std::vector<StoredArray>& arrays, const std::string& dataset) {
  std::vector<std::string> names;
  std::vector<std::string> matrices;
  for (const auto& [name, shape] : arrays) {
    if (name == dataset) return name;
    if (shape.size() >= 2) names.push_back(name);
    // In MATLAB a number or a vector has two axes too.
    if (count_long_sides(shape) >= 2) matrices.push_back(name);
  }
  if (names.empty()) throw ArrayFileError("it holds no 2D array");
  if (!dataset.empty())
    throw ArrayFileError(
        fmt::format("it has no dataset {}{}", in_quotes(dataset), suggestion(dataset, names)));
  if (matrices.size() == 1) return matrices.front();
  if (names.size() > 1) throw ArrayFileError("it needs a 'dataset' beside it" + suggestion("", names));
  return names.front();
}

Pixels read_array_file(const std::filesystem::path& path, const std::string& dataset, Rank rank) {
  if (std::error_code ignored; exists(path, ignored) && !is_regular_file(path, ignored)) {
    throw ArrayFileError("it is not a plain file");
  }
  std::ifstream in(path, std::ios::binary);
  if (!in) throw ArrayFileError(std::generic_category().message(errno));
  std::string start(512, '\0');
  start.resize(in.read(start.data(), std::ssize(start)).gcount());
  if (start.starts_with("PK\3\4")) return read_npz(path, dataset, rank);
  const bool is_npy = start.starts_with("\x93NUMPY");
  const bool is_png = start.starts_with("\x89PNG");
  if (!is_npy && !is_png) {
    if (is_hdf5_file(path)) return read_hdf5_array(path, dataset, rank);
    require_text(start);
  }
  if (!dataset.empty()) throw ArrayFileError("only HDF5 and .npz files have datasets; leave out 'dataset'");
  if (is_png) return read_png(path);
  if (!is_npy) return read_text_array(path);
  in.clear();
  return read_npy(in.seekg(0), static_cast<double>(file_size(path)), rank);
}

}  // namespace stencilsim
