#include "kernels/stencil/runner.hpp"

#include "kernels/stencil/array.hpp"
#include "kernels/stencil/cuda_layout.hpp"

namespace stencilsim::detail {
namespace {

TileLimits limits_of(const Device& device) {
  constexpr int deepest = 64;
  TileLimits limits = device.kind() == DeviceKind::cuda ? gpu_tile_limits : cpu_tile_limits;
  if (const int depth = device.options().tiling.depth; depth > 0)
    limits.most_steps = std::min(depth, deepest);
  return limits;
}

}  // namespace

template <class Real>
Job<Real> Job<Real>::of(const Kernel<Real>& kernel, const Domain<Real>& domain, bool is_iterated,
                        bool is_3d) {
  std::vector<FieldSpec> fields(1 + kernel.constants, {Role::constant});
  if (is_iterated) {
    fields.front().role = Role::state;
  } else {
    // An output with untouched cells counts as state, so that streaming preserves those cells.
    const Region all{0, 0, domain.along_x.size, domain.along_y.size};
    const Region written = common_part(all, domain.updated);
    const bool is_all_written = written.width == all.width && written.height == all.height &&
                                domain.updated_planes.count >= domain.along_z.size;
    fields.push_back({is_all_written ? Role::result : Role::state});
  }
  for (FieldSpec& field : fields) field.layered = is_3d;
  return {kernel, domain, is_iterated, fields};
}

template <class Real>
Runner<Real>::Runner(const Grid& grid, Job<Real> job, const EngineSetup& setup)
    : grid_(grid),
      job_(std::move(job)),
      rows_(setup.rows.empty() ? std::vector{grid.slab().own_as_stored()} : setup.rows),
      pieces_(Pieces::cut(grid, setup, {job_.fields, job_.domain.reach, sizeof(Real)})),
      depth_(setup.max_steps) {
  if (pieces_) {
    for (const Pieces::Piece& piece : pieces_->all())
      depth_ = std::min(depth_, of_pieces_.emplace_back(*piece.grid, job_, piece.setup).depth_);
    depth_ = pieces_->depth(depth_);
  } else {
    const int most = is_3d(grid) ? 1 : std::min(depth_, limits_of(grid.device()).most_steps);
    for (depth_ = 1; depth_ < most && shape_for(depth_ + 1);) ++depth_;
  }
}

template <class Real>
bool Runner<Real>::advance(std::span<const ArrayBinding> bindings, int steps) {
  std::vector<ArrayBinding> now(bindings.begin(), bindings.end());
  ArrayBinding& output = now[job_.output()];
  void* const spare = job_.is_iterated ? output.spare : nullptr;
  void* const targets[]{spare != nullptr ? spare : output.to, output.to};
  output.spare = nullptr;
  const int rounds = (steps - 1) / depth_ + 1;
  for (int round = 0; round < rounds; ++round) {
    const Rows part = Rows{0, steps}.part(round, rounds);
    output.to = targets[round % 2];
    if (pieces_) {
      pieces_->run_round(now, [&](std::size_t piece, std::span<const ArrayBinding> own) {
        return of_pieces_[piece].advance(own, part.count);
      });
    } else {
      launch(now, part.count, steps - part.end());
    }
    output.from = output.to;
  }
  return output.from == spare;
}

template <class Real>
std::optional<TileShape> Runner<Real>::shape_for(int steps) const {
  if (grid_.device().kind() == DeviceKind::reference) return std::nullopt;
  return TileShape::fit(limits_of(grid_.device()), sizeof(Real), job_.domain.reach, steps,
                        job_.kernel.constants);
}

template <class Real>
void Runner<Real>::launch(std::span<const ArrayBinding> bindings, int steps, int steps_after) const {
  const Rows stored = grid_.slab().stored();
  Round<Real> round{.domain = job_.domain,
                    .output = static_cast<Real*>(bindings[job_.output()].to),
                    .pitch = grid_.layout(0).pitch,
                    .plane_pitch = plane_pitch_of(grid_),
                    .stored = stored,
                    .steps = steps,
                    .carries_rim = job_.is_iterated};
  for (int input = 0; input <= job_.kernel.constants; ++input)
    round.inputs[input] = static_cast<const Real*>(bindings[input].from);
  // Also compute the rows of the halo that the remaining steps will read.
  const Margin halo = (grid_.slab().halo > 0 ? steps_after : 0) * job_.domain.reach;
  const Region plain = round.plain_cells();
  for (const Rows rows : rows_) {
    round.written = Rows{stored.first + rows.first - halo.south, halo.south + rows.count + halo.north} &
                    Rows{plain.y, plain.height};
    if (is_3d(grid_)) {
      job_.kernel.march(grid_.device(), round);
    } else {
      job_.kernel.run(grid_.device(), round, shape_for(steps));
    }
  }
}

template struct Job<float>;
template struct Job<double>;
template class Runner<float>;
template class Runner<double>;

}  // namespace stencilsim::detail
