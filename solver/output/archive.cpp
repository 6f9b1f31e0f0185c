#include "solver/output/archive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "solver/output/files.hpp"
#include "solver/output/hdf5_handle.hpp"

namespace stencilsim {
namespace {

using hdf5::checked;
using hdf5::Handle;
using Sides = std::vector<hsize_t>;

constexpr hsize_t list_chunk = 1 << 17;

/// The width of a chunk. HDF5 stores every chunk at full size, so the last should be as wide as the others.
hsize_t chunk_columns(hsize_t width) {
  constexpr hsize_t widest = 256;
  const hsize_t chunks = (width + widest - 1) / widest;
  return (width + chunks - 1) / chunks;
}

Handle archive_access() {
  Handle access = hdf5::unlocked_access();
  // From HDF5 1.10's format on, the tree and the index of the chunks have checksums too.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  // Chunks are read and written whole, and once.
  checked(H5Pset_cache(access, 0, 0, 0, 1));
  return access;
}

/// An array in a file. Chunks that were never written read as 0.
class StoredArray {
 public:
  StoredArray(hid_t group, const std::string& name, hid_t type)
      : dataset_(H5Dopen2(group, name.c_str(), H5P_DEFAULT), H5Dclose), type_(type) {}
  StoredArray(hid_t group, const std::string& name, hid_t type, const Sides& sides, Sides chunk)
      : dataset_(create(group, name, type, sides, std::move(chunk))), type_(type) {}

  [[nodiscard]] Sides sides() const {
    const Handle space(H5Dget_space(dataset_), H5Sclose);
    Sides found(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, found.data(), nullptr));
    return found;
  }

  void move(bool is_loading, const Sides& start, const Sides& count, void* values) const {
    if (std::ranges::count(count, 0) > 0) return;
    const Handle in_file(H5Dget_space(dataset_), H5Sclose);
    checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    const Handle in_memory(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr), H5Sclose);
    checked(is_loading ? H5Dread(dataset_, type_, in_memory, in_file, H5P_DEFAULT, values)
                       : H5Dwrite(dataset_, type_, in_memory, in_file, H5P_DEFAULT, values));
  }

  void close() { dataset_.close(); }

 private:
  static Handle create(hid_t group, const std::string& name, hid_t type, const Sides& sides, Sides chunk) {
    const int rank = static_cast<int>(sides.size());
    const Handle properties(H5Pcreate(H5P_DATASET_CREATE), H5Pclose);
    checked(H5Pset_obj_track_times(properties, false));
    if (std::ranges::count(sides, 0) == 0) {
      for (int axis = 0; axis < rank; ++axis) chunk[axis] = std::min(chunk[axis], sides[axis]);
      checked(H5Pset_chunk(properties, rank, chunk.data()));
      checked(H5Pset_fletcher32(properties));
    }
    const Handle space(H5Screate_simple(rank, sides.data(), nullptr), H5Sclose);
    return {H5Dcreate2(group, name.c_str(), type, space, H5P_DEFAULT, properties, H5P_DEFAULT), H5Dclose};
  }

  Handle dataset_;
  hid_t type_;
};

StoredArray array_of_known_size(hid_t group, bool is_loading, const std::string& name, hid_t type,
                                const Sides& sides, const Sides& chunk) {
  if (!is_loading) return {group, name, type, sides, chunk};
  StoredArray array(group, name, type);
  if (array.sides() != sides) throw OutputError(fmt::format("its '{}' does not fit the case", name));
  return array;
}

void serialize_attribute(hid_t group, bool is_loading, const std::string& name, hid_t type, void* value) {
  if (is_loading) {
    const Handle attribute(H5Aopen(group, name.c_str(), H5P_DEFAULT), H5Aclose);
    if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute), H5Sclose)) != 1)
      throw OutputError(fmt::format("its '{}' is not one number", name));
    checked(H5Aread(attribute, type, value));
    return;
  }
  const Handle scalar(H5Screate(H5S_SCALAR), H5Sclose);
  Handle attribute(H5Acreate2(group, name.c_str(), type, scalar, H5P_DEFAULT, H5P_DEFAULT), H5Aclose);
  checked(H5Awrite(attribute, type, value));
  attribute.close();
}

bool is_all_zero(std::span<const std::byte> bytes) {
  return bytes.front() == std::byte{0} && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

/// Leaves out the chunks that are all 0, such as most of an absorber's.
void store_band(const StoredArray& array, hsize_t layer, hsize_t first_row, hsize_t width, std::size_t size,
                std::span<const std::byte> band) {
  const hsize_t rows = band.size() / size / width;
  std::vector<std::byte> chunk;
  for (hsize_t x = 0; x < width; x += chunk_columns(width)) {
    const hsize_t columns = std::min(chunk_columns(width), width - x);
    chunk.resize(rows * columns * size);
    for (hsize_t row = 0; row < rows; ++row)
      std::memcpy(&chunk[row * columns * size], &band[(row * width + x) * size], columns * size);
    if (!is_all_zero(chunk)) array.move(false, {layer, first_row, x}, {1, rows, columns}, chunk.data());
  }
}

}  // namespace

Archive::Archive(Handle group, bool is_loading)
    : group_(std::make_shared<Handle>(std::move(group))), is_loading_(is_loading) {}

void Archive::store(const Destination& destination, const std::function<void(const Archive&)>& serialize) {
  hdf5::write_whole(destination, [&](const std::filesystem::path& temporary) {
    const Archive top({H5Fcreate(temporary.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, archive_access()), H5Fclose},
                      false);
    std::int64_t own_format = format;
    top.serialize("format", own_format);
    serialize(top);
    top.group_->close();
  });
}

void Archive::accompany(const std::function<void(const Archive&)>& serialize) { serialize(Archive()); }

void Archive::load(const std::filesystem::path& path, const std::function<void(const Archive&)>& serialize) {
  const auto lock = hdf5::lock_library();
  std::int64_t stored_format = 0;
  try {
    const Archive top({H5Fopen(path.c_str(), H5F_ACC_RDONLY, archive_access()), H5Fclose}, true);
    top.serialize("format", stored_format);
    if (stored_format <= format) return serialize(top);
  } catch (const OutputError& cause) {
    throw OutputError(fmt::format("the checkpoint {} is damaged or cannot be read ({}). Nothing was changed; "
                                  "put a good copy there, or start over with --force",
                                  path.string(), cause.what()));
  }
  throw OutputError(fmt::format("the checkpoint {} is in format {}, which needs a newer stencilsim",
                                path.string(), stored_format));
}

Archive Archive::part(const std::string& name) const {
  if (!group_) return *this;
  return {{is_loading_ ? H5Gopen2(*group_, name.c_str(), H5P_DEFAULT)
                       : H5Gcreate2(*group_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
           H5Gclose},
          is_loading_};
}

bool Archive::has_part(const std::string& name) const {
  return checked(H5Lexists(*group_, name.c_str(), H5P_DEFAULT)) > 0;
}

void Archive::copy_part(const std::filesystem::path& from, const std::string& name) const {
  if (!group_) return;
  const Handle file(H5Fopen(from.c_str(), H5F_ACC_RDONLY, archive_access()), H5Fclose);
  checked(H5Ocopy(file, name.c_str(), *group_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
}

void Archive::serialize(const std::string& name, double& value) const {
  if (group_) serialize_attribute(*group_, is_loading_, name, H5T_NATIVE_DOUBLE, &value);
}

void Archive::serialize(const std::string& name, std::int64_t& value) const {
  if (group_) serialize_attribute(*group_, is_loading_, name, H5T_NATIVE_INT64, &value);
}

/// Each of the container's values is stored as `parts` numbers: 2 for a complex one.
template <class Container>
void Archive::serialize_sized(const std::string& name, Container& values, hid_t type,
                              std::size_t parts) const {
  if (!group_) return;
  if (is_loading_) values.resize(StoredArray(*group_, name, type).sides().at(0) / parts);
  const Sides sides{values.size() * parts};
  StoredArray array = array_of_known_size(*group_, is_loading_, name, type, sides, {list_chunk});
  array.move(is_loading_, {0}, sides, values.data());
  array.close();
}

void Archive::serialize(const std::string& name, std::string& text) const {
  serialize_sized(name, text, H5T_NATIVE_CHAR, 1);
}

void Archive::serialize(const std::string& name, std::vector<double>& values) const {
  serialize_sized(name, values, H5T_NATIVE_DOUBLE, 1);
}

void Archive::serialize(const std::string& name, std::vector<std::complex<double>>& values) const {
  serialize_sized(name, values, H5T_NATIVE_DOUBLE, 2);
}

void Archive::serialize(const std::string& name, std::span<double> values) const {
  serialize(name, values.size(), [&](std::size_t first, std::span<double> portion) {
    const std::span<double> own = values.subspan(first, portion.size());
    std::ranges::copy(is_loading_ ? portion : own, (is_loading_ ? own : portion).begin());
  });
}

void Archive::serialize(const std::string& name, std::size_t count,
                        const std::function<void(std::size_t, std::span<double>)>& move) const {
  std::optional<StoredArray> array;
  if (group_)
    array.emplace(array_of_known_size(*group_, is_loading_, name, H5T_NATIVE_DOUBLE, {count}, {list_chunk}));
  std::vector<double> portion;
  for (std::size_t first = 0; first < count; first += list_chunk) {
    portion.resize(std::min<std::size_t>(list_chunk, count - first));
    if (!is_loading_) move(first, portion);
    if (array) array->move(is_loading_, {first}, {portion.size()}, portion.data());
    if (is_loading_) move(first, portion);
  }
  if (array) array->close();
}

void Archive::serialize(const std::string& name, const BandedLayers& banded) const {
  const hsize_t layers = banded.layers;
  const hsize_t height = banded.extent.height;
  const hsize_t width = banded.extent.width;
  const std::size_t size = bytes_of(banded.precision);
  std::optional<StoredArray> array;
  if (group_) {
    array.emplace(array_of_known_size(*group_, is_loading_, name, hdf5::type_of(banded.precision),
                                      {layers, height, width},
                                      {1, BandedLayers::band_rows, chunk_columns(width)}));
  }
  std::vector<std::byte> band;
  for (hsize_t layer = 0; layer < layers; ++layer) {
    for (hsize_t row = 0; row < height; row += BandedLayers::band_rows) {
      const hsize_t count = std::min<hsize_t>(BandedLayers::band_rows, height - row);
      const Rows rows{static_cast<int>(row), static_cast<int>(count)};
      if (is_loading_ && !banded.is_wanted(rows)) continue;
      band.resize(count * width * size);
      if (array && is_loading_) array->move(true, {layer, row, 0}, {1, count, width}, band.data());
      banded.move(static_cast<int>(layer), rows, band);
      if (array && !is_loading_) store_band(*array, layer, row, width, size, band);
    }
  }
  if (array) array->close();
}

void Archive::require_unchanged(const std::string& name, double value) const {
  double stored = value;
  serialize(name, stored);
  if (stored != value) throw NeedsReplay();
}

}  // namespace stencilsim
