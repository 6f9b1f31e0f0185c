#include "kernels/core/row_copy.hpp"

#include "kernels/core/maps.hpp"

namespace stencilsim {
namespace {

template <class Word>
void copy_words(Device& device, Extent extent, const RowsAt<const void>& from, const RowsAt<void>& to) {
  const Layout source = from.shape.layout;
  const Layout target = to.shape.layout;
  for (int layer = 0; layer < from.shape.layers; ++layer) {
    const Word* in = static_cast<const Word*>(from.data) + layer * from.shape.layer_size;
    Word* out = static_cast<Word*>(to.data) + layer * to.shape.layer_size;
    if (source.blocks == nullptr && target.blocks == nullptr && source.pitch == target.pitch) {
      device.copy(out + target.in_rows(0, to.row), in + source.in_rows(0, from.row),
                  source.in_rows(0, extent.height) * sizeof(Word));
    } else {
      for_each(device, extent, CopyCells<Word>{in, source, from.row, out, target, to.row});
    }
  }
}

}  // namespace

void copy_states(Device& device, int value_bytes, const void* from, std::int64_t first_from, void* to,
                 std::int64_t first_to, std::int64_t count) {
  if (count == 0) return;
  device.copy(static_cast<std::byte*>(to) + first_to * value_bytes,
              static_cast<const std::byte*>(from) + first_from * value_bytes, count * value_bytes);
}

void copy_rows(Device& device, int value_bytes, Extent extent, const RowsAt<const void>& from,
               const RowsAt<void>& to) {
  if (extent.cells() == 0) return;
  if (from.shape.nodes != nullptr) {
    return copy_states(device, value_bytes, from.data, from.shape.nodes->states_before(from.row), to.data,
                       to.shape.nodes->states_before(to.row),
                       from.shape.nodes->states_in({from.row, extent.height}));
  }
  (value_bytes == sizeof(float) ? copy_words<float> : copy_words<double>)(device, extent, from, to);
}

}  // namespace stencilsim
