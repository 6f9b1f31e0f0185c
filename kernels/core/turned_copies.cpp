#include "kernels/core/turned_copies.hpp"

#include <algorithm>

namespace stencilsim {

StretchCutter::StretchCutter(const Grid& grid, std::span<const FieldSpec> fields, int pitch, int longest)
    : pitch_(pitch), longest_(longest) {
  for (int f = 0; f < std::ssize(fields); ++f) {
    const FieldSpec field = fields[f];
    if (field.role != Role::state || !grid.has(field.feature)) continue;
    State& state = states_.emplace_back(State{f, grid.shape(field), {}});
    if (state.shape.layout.blocks != nullptr) state.blocks = grid.features().number_blocks(field.feature);
  }
}

void StretchCutter::add(const TurnedRun& run, std::vector<TurnedStretch>& stretches) const {
  for (const State& state : states_)
    state.shape.nodes != nullptr ? add_nodes(state, run, stretches) : add_cells(state, run, stretches);
}

void StretchCutter::add_cells(const State& state, const TurnedRun& run,
                              std::vector<TurnedStretch>& stretches) const {
  const Layout layout{state.blocks.empty() ? nullptr : state.blocks.data(), state.shape.layout.pitch};
  for (int done = 0, count = 0; done < run.count; done += count) {
    count = std::min(run.count - done, longest_);
    for (const int x : {run.x, run.x + pitch_, run.from_x, run.from_x + pitch_}) {
      if (layout.blocks != nullptr) count = std::min(count, block_side - (x + done) % block_side);
    }
    for (int layer = 0; layer < state.shape.layers; ++layer) {
      TurnedStretch stretch{{-1, -1}, {}, run.cosine, run.sine, state.field, count};
      for (const int part : {0, 1}) {
        const std::int64_t start = layer * state.shape.layer_size;
        const std::int64_t to = layout.index(run.x + part * pitch_ + done, run.y);
        if (run.sets[part] && layout.stores(to)) stretch.to[part] = start + to;
        stretch.from[part] = start + layout.index(run.from_x + part * pitch_ + done, run.from_y);
      }
      if (stretch.to[0] >= 0 || stretch.to[1] >= 0) stretches.push_back(stretch);
    }
  }
}

void StretchCutter::add_nodes(const State& state, const TurnedRun& run,
                              std::vector<TurnedStretch>& stretches) const {
  const NodeList& list = *state.shape.nodes;
  if (list.all().empty()) return;
  const NodeView nodes{list.all().data(), list.row_starts().data()};
  for (int i = 0; i < run.count; ++i) {
    const ListedNode* const node = nodes.at(run.x + i, run.y);
    for (int done = 0; node != nullptr && done < node->state_count; done += longest_) {
      TurnedStretch& stretch = stretches.emplace_back(TurnedStretch{
          {-1, -1}, {}, run.cosine, run.sine, state.field, std::min(longest_, node->state_count - done)});
      for (const int part : {0, 1}) {
        if (run.sets[part]) stretch.to[part] = nodes.at(run.x + i + part * pitch_, run.y)->first_state + done;
        stretch.from[part] = nodes.at(run.from_x + i + part * pitch_, run.from_y)->first_state + done;
      }
    }
  }
}

}  // namespace stencilsim
