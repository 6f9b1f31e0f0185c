// How a periodic grid's fields lie in a device's memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "kernels/core/buffer.hpp"
#include "kernels/core/feature_map.hpp"
#include "kernels/core/slab.hpp"

namespace stencilsim {

class SlabStreams;

/// How all of a field's values lie in its memory.
struct FieldShape {
  Layout layout;
  /// The distance from one layer to the next.
  std::int64_t layer_size = 0;
  int layers = 1;
  /// Set for the field that holds the states of nodes, which has no layout.
  const NodeList* nodes = nullptr;

  [[nodiscard]] std::int64_t size() const { return layers * layer_size; }
};

struct Placement {
  /// The rows that this rank of the device's team stores; by default the whole grid, for itself.
  std::optional<Slab> slab = {};
  /// Fields in the host's memory are streamed through the device.
  Memory memory = Memory::device;
};

class Grid {
 public:
  /// The features are those of the stored rows. `layers` is that of a rule's layered fields.
  Grid(Device& device, FeatureMap features, int layers = 0, const Placement& placement = {});
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid();

  [[nodiscard]] Device& device() const { return device_; }
  /// The extent of the whole grid, over all ranks.
  [[nodiscard]] Extent extent() const { return {stored_extent().width, slab_.period}; }
  [[nodiscard]] int layers() const { return layers_; }
  /// Whether any cell of the whole grid has a feature. All cells have the feature 0.
  [[nodiscard]] bool has(Features feature) const { return (feature & ~present_) == 0; }

  /// The ranks that share the grid.
  [[nodiscard]] Team& team() const { return slab_.halo > 0 ? device_.team() : Team::alone(); }
  [[nodiscard]] const Slab& slab() const { return slab_; }
  [[nodiscard]] Memory memory() const { return streams_ ? Memory::host : Memory::device; }
  /// Null unless the grid is streamed.
  [[nodiscard]] SlabStreams* streams() const { return streams_.get(); }
  /// The number of slabs in which the grid is streamed.
  [[nodiscard]] int slabs() const;

  // The following describe the stored rows, which an engine takes for a periodic grid of their own.
  [[nodiscard]] Extent stored_extent() const { return features_.extent(); }
  [[nodiscard]] const FeatureMap& features() const { return features_; }
  [[nodiscard]] const NodeList& nodes() const { return features_.nodes(); }
  /// The nodes as maps and reductions find them.
  [[nodiscard]] NodeView node_view() const;
  /// The layout of one feature's fields or, for the feature 0, of those that cover the grid.
  [[nodiscard]] Layout layout(Features feature) const;
  [[nodiscard]] FieldShape shape(FieldSpec field) const;

  /// The values that a field stores.
  static std::int64_t field_size(Extent extent);
  static std::int64_t field_size(const FeatureMap& features, Features feature);
  static std::int64_t field_size(const FeatureMap& features, FieldSpec field, int layers);

 private:
  struct Blocks {
    Buffer<std::int32_t> table;
    std::int64_t field_size = 0;
  };
  [[nodiscard]] const Blocks& blocks_of(Features feature) const;

  Device& device_;
  FeatureMap features_;
  int layers_;
  Slab slab_;
  Features present_;
  std::unique_ptr<SlabStreams> streams_;
  /// Made on first use: most grids need few of them.
  mutable std::array<Blocks, max_features> blocks_;
  mutable Buffer<ListedNode> nodes_;
  mutable Buffer<int> node_row_starts_;
};

}  // namespace stencilsim
