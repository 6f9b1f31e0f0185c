// The form of a checkpoint: named values in a tree, in HDF5, each under a checksum.
#pragma once

#include <complex>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/core/extent.hpp"
#include "solver/output/checksum.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {

namespace hdf5 {
class Handle;
}

/// A stored state does not carry over to the run's new end, so the run has to be stepped again from 0.
class NeedsReplay : public std::exception {};

/// Either stores or loads the values that it is given, so one serialize() function lists a state for both.
class Archive {
 public:
  /// The format number of checkpoints, which is separate from that of the other files.
  static constexpr int format = 2;

  /// Layers of a grid, which pass through the host a band of rows at a time.
  struct BandedLayers {
    static constexpr int band_rows = 64;

    int layers;
    Extent extent;
    Precision precision;
    /// Fills the band, or takes it when loading.
    std::function<void(int layer, Rows rows, std::span<std::byte> band)> move;
    /// Whether a band has to be loaded.
    std::function<bool(Rows rows)> is_wanted;
  };

  /// Writes a whole file, or none.
  static void store(const Destination& destination, const std::function<void(const Archive&)>& serialize);
  /// Makes all the calls that store() would, and writes nothing: for the ranks that only hand their parts to
  /// the leader.
  static void accompany(const std::function<void(const Archive&)>& serialize);
  /// Throws OutputError if the file is damaged.
  static void load(const std::filesystem::path& path, const std::function<void(const Archive&)>& serialize);

  [[nodiscard]] bool is_loading() const { return is_loading_; }
  [[nodiscard]] Archive part(const std::string& name) const;
  [[nodiscard]] bool has_part(const std::string& name) const;
  /// Copies a top-level part of another checkpoint into this one.
  void copy_part(const std::filesystem::path& from, const std::string& name) const;

  void serialize(const std::string& name, double& value) const;
  void serialize(const std::string& name, std::int64_t& value) const;
  void serialize(const std::string& name, std::string& text) const;
  void serialize(const std::string& name, std::vector<double>& values) const;
  void serialize(const std::string& name, std::vector<std::complex<double>>& values) const;
  /// Throws OutputError if the stored array has another length.
  void serialize(const std::string& name, std::span<double> values) const;
  void serialize(const std::string& name, const BandedLayers& banded) const;
  /// Streams `count` values that are not in host memory: move(first, portion) fills a portion, or takes it
  /// when loading.
  void serialize(const std::string& name, std::size_t count,
                 const std::function<void(std::size_t, std::span<double>)>& move) const;

  /// Stores a value that follows from the run's end. Throws NeedsReplay if the loaded state had another
  /// value.
  void require_unchanged(const std::string& name, double value) const;

 private:
  Archive() = default;
  Archive(hdf5::Handle group, bool is_loading);

  template <class Container>
  void serialize_sized(const std::string& name, Container& values, std::int64_t type,
                       std::size_t parts) const;

  /// Null within accompany(), which writes nothing.
  std::shared_ptr<hdf5::Handle> group_;
  bool is_loading_ = false;
};

inline void serialize_checksum(const Archive& archive, Checksum& checksum) {
  archive.serialize("bytes", checksum.bytes);
  archive.serialize("checksum", checksum.sum);
}

}  // namespace stencilsim
