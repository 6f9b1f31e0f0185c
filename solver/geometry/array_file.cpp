#include "solver/geometry/array_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "kernels/core/host_limits.hpp"

namespace stencilsim {

Pixels Pixels::for_shape(std::span<const std::uint64_t> shape, double most_values) {
  const auto refuse = [&](std::string_view reason) {
    return ArrayFileError(fmt::format("its array has the shape ({}), {}", fmt::join(shape, ", "), reason));
  };
  if (shape.size() < 2 || std::any_of(shape.begin(), shape.end() - 2, [](auto side) { return side != 1; })) {
    throw refuse("where rows and columns are needed");
  }
  const std::uint64_t height = shape[shape.size() - 2];
  const std::uint64_t width = shape.back();
  if (std::min(width, height) == 0) throw refuse("which is empty");
  if (std::max(width, height) > longest_side ||
      2.0 * sizeof(double) * static_cast<double>(width * height) > free_host_bytes()) {
    throw refuse("which does not fit into memory");
  }
  if (static_cast<double>(width * height) > most_values) throw refuse("but the file is cut short");
  return {{static_cast<int>(width), static_cast<int>(height)}, std::vector<double>(width * height), {}};
}

Pixels read_array_file(const std::filesystem::path& path, const std::string& dataset) {
  if (std::error_code ignored; exists(path, ignored) && !is_regular_file(path, ignored)) {
    throw ArrayFileError("it is not a plain file");
  }
  std::ifstream in(path, std::ios::binary);
  if (!in) throw ArrayFileError(std::generic_category().message(errno));
  std::string start(8, '\0');
  in.read(start.data(), std::ssize(start));
  const bool is_npy = start.starts_with("\x93NUMPY");
  if (!is_npy && !start.starts_with("\x89PNG")) return read_hdf5_array(path, dataset);
  if (!dataset.empty()) throw ArrayFileError("only an HDF5 file has datasets; leave out 'dataset'");
  return is_npy ? read_npy(path) : read_png(path);
}

}  // namespace stencilsim
