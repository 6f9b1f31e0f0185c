// NumPy's archive: a zip file with a .npy file for each array.
#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <istream>
#include <memory>
#include <utility>

#include "solver/geometry/arrays/array_axes.hpp"
#include "solver/geometry/arrays/npy_array.hpp"

namespace stencilsim {
namespace {

/// Goes through the members of a zip file, and streams the current one.
class ZipMembers final : public std::streambuf {
 public:
  explicit ZipMembers(const std::filesystem::path& path) : zip_(unzOpen64(path.c_str()), unzClose) {
    require(zip_ != nullptr);
  }

  /// Opens the next .npy member, and returns the name of its array. Empty after the last.
  std::optional<std::string> next() {
    constexpr std::string_view ending = ".npy";
    while ((std::exchange(has_begun_, true) ? unzGoToNextFile(zip_.get()) : unzGoToFirstFile(zip_.get())) ==
           UNZ_OK) {
      std::array<char, 1024> name{};
      require(unzGetCurrentFileInfo64(zip_.get(), &about_, name.data(), name.size() - 1, nullptr, 0, nullptr,
                                      0) == UNZ_OK);
      const std::string_view member(name.data());
      if (!member.ends_with(ending)) continue;
      require(unzOpenCurrentFile(zip_.get()) == UNZ_OK);
      setg(nullptr, nullptr, nullptr);
      return std::string(member.substr(0, member.size() - ending.size()));
    }
    return std::nullopt;
  }

  [[nodiscard]] double size() const { return static_cast<double>(about_.uncompressed_size); }

  /// Verifies the checksum of a member that has been read to its end.
  void finish() { require(unzCloseCurrentFile(zip_.get()) == UNZ_OK); }

 private:
  static void require(bool is_sound) {
    if (!is_sound) throw ArrayFileError("it is damaged or cut short");
  }

  int_type underflow() override {
    const int count = unzReadCurrentFile(zip_.get(), buffer_.data(), buffer_.size());
    if (count <= 0) return traits_type::eof();
    setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
    return traits_type::to_int_type(buffer_[0]);
  }

  std::unique_ptr<void, int (*)(unzFile)> zip_;
  bool has_begun_ = false;
  unz_file_info64 about_{};
  std::array<char, 1 << 14> buffer_{};
};

std::vector<StoredArray> arrays_in_archive(const std::filesystem::path& path) {
  std::vector<StoredArray> arrays;
  ZipMembers members(path);
  while (const std::optional<std::string> name = members.next()) {
    std::istream in(&members);
    arrays.push_back({*name, read_npy_shape(in)});
  }
  if (arrays.empty())
    throw ArrayFileError("it is a zip file without a .npy in it; save a spreadsheet as CSV");
  return arrays;
}

Pixels read_member(const std::filesystem::path& path, const std::string& name, Rank rank = Rank::plane) {
  ZipMembers members(path);
  while (members.next().value_or(name) != name) continue;
  std::istream in(&members);
  Pixels pixels = read_npy_values(
      in, std::min(members.size(), best_deflation * static_cast<double>(file_size(path))), rank);
  members.finish();
  return pixels;
}

}  // namespace

Pixels read_npz(const std::filesystem::path& path, const std::string& dataset, Rank rank) {
  const std::vector<StoredArray> arrays = arrays_in_archive(path);
  const std::string name = choose_array(arrays, dataset);
  Pixels pixels = read_member(path, name, rank);
  std::vector<StoredCoordinate> beside;
  for (const StoredArray& array : arrays) {
    if (array.name == name || !could_be_coordinate(array, pixels)) continue;
    beside.push_back(pixels.planes > 1 ? volume_coordinate(array, read_member(path, array.name, rank))
                                       : StoredCoordinate{array.name, read_member(path, array.name)});
  }
  if (pixels.planes > 1) return oriented_volume(pixels, false, {}, beside);
  const bool is_x_first = is_layer_of_volume(std::ranges::find(arrays, name, &StoredArray::name)->shape);
  return oriented(std::move(pixels), is_x_first, {}, beside);
}

}  // namespace stencilsim
