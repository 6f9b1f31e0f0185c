// A grid that lives in the host's memory. In a round each slab visits the device once, with a halo so deep
// that it takes many steps there.
#include <deque>
#include <numeric>

#include "kernels/core/row_copy.hpp"
#include "kernels/core/slab_streams.hpp"
#include "kernels/decomposition/pieces.hpp"

namespace stencilsim {
namespace {

/// With a halo this deep, the copies of a visit take about as long as its steps.
constexpr int deepest_halo = 320;
/// A halo that is deeper than a slab's rows over this costs more in repeated rows than it saves in copies.
constexpr int rows_per_halo = 5;
constexpr std::int64_t array_alignment = 256;

class Streaming final : public Pieces {
 public:
  Streaming(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule)
      : grid_(grid), rule_(rule), streams_(*grid.streams()) {
    const int per_step = rule.rows_per_step(grid.slab());
    const double rows_in_room = static_cast<double>(streams_.room_bytes()) * grid.stored_extent().height /
                                static_cast<double>(bytes_of(grid.features()));
    const double halo = std::min({rows_in_room / rows_per_halo, 1.0 * deepest_halo * grid.slab().plane,
                                  1.0 * grid.stored_extent().height});
    steps_ = std::clamp(static_cast<int>(halo) / per_step, 1, setup.max_steps);
    // Where features crowd, fewer rows fit than on average.
    while (!plan_slabs(setup.rows.empty() ? std::vector{grid.slab().own_as_stored()} : setup.rows))
      steps_ /= 2;

    const Slab& parent = grid.slab();
    for (const Slab& slab : slabs_) {
      const Rows in_whole_grid{parent.stored().first + slab.own.first, slab.own.count};
      const Grid& own = grids_.emplace_back(
          *streams_.for_slab(grids_.size()).device, grid.features().slice(slab.stored()), grid.layers(),
          Placement{Slab{in_whole_grid, slab.halo, parent.period, parent.plane}});
      add({&own,
           {.sites = sites_in(slab, setup.sites),
            .max_steps = steps_,
            .program = setup.program,
            .rule = setup.rule}});
    }
    streams_.note_slabs(static_cast<int>(slabs_.size()));
  }

  int depth(int /*of_engines*/) override { return steps_; }

  void run_round(std::span<const ArrayBinding> bindings, const AdvancePiece& advance) override {
    grid_.device().wait();
    for (std::size_t slab = 0; slab < slabs_.size(); ++slab) {
      const std::vector<ArrayBinding> own = lay_out(slab);
      // A kernel copies the fields of features, and has to wait for another stream's. So those go next to the
      // steps, and hold up no copy of the others.
      for (const bool sparse : {false, true}) {
        for_fields(sparse, &FieldSpec::loaded,
                   [&](std::size_t f) { upload(slab, f, bindings[f].from, own[f]); });
      }
      const bool ends_in_spares = advance(slab, own);
      for (const bool sparse : {true, false}) {
        for_fields(sparse, &FieldSpec::stored, [&](std::size_t f) {
          download(slab, f, ends_in_spares ? own[f].spare : own[f].to, bindings[f].to);
        });
      }
    }
    streams_.wait();
  }

 private:
  [[nodiscard]] std::int64_t array_bytes(std::int64_t values) const {
    return round_up(values * rule_.value_bytes, array_alignment);
  }
  static int arrays_of(FieldSpec field) { return field.stored() ? 2 : static_cast<int>(field.loaded()); }

  [[nodiscard]] std::int64_t bytes_of(const FeatureMap& features) const {
    std::int64_t bytes = 0;
    for (const FieldSpec field : rule_.fields) {
      bytes += arrays_of(field) * array_bytes(Grid::field_size(features, field, grid_.layers()));
    }
    return bytes;
  }

  /// Makes each slab as tall as fits. Returns false if the halo is too deep for that.
  bool plan_slabs(const std::vector<Rows>& ranges) {
    const int height = grid_.stored_extent().height;
    const int halo = steps_ * rule_.rows_per_step(grid_.slab());
    const int plane = grid_.slab().plane;
    slabs_.clear();
    for (const Rows range : ranges) {
      for (int first = range.first; first < range.end(); first = slabs_.back().own.end()) {
        const auto slab_of = [&](int rows) { return Slab{{first, rows}, halo, height, plane}; };
        const auto bytes = [&](int rows) { return bytes_of(grid_.features().slice(slab_of(rows).stored())); };
        const auto room = static_cast<std::int64_t>(streams_.room_bytes());
        int fitting = 0;
        for (int too_many = range.end() - first + plane; too_many - fitting > plane;) {
          // Doubling first, since the features of a tall slab take long to slice.
          const int rows =
              std::min(2 * fitting + plane, std::midpoint(fitting / plane, too_many / plane) * plane);
          (bytes(rows) <= room ? fitting : too_many) = rows;
        }
        if (steps_ > 1 && fitting < std::min(halo, range.end() - first)) return false;
        if (fitting == 0) {
          throw OutOfMemory::of(
              plane == 1 ? "streaming even one row of this grid" : "streaming even one plane of this grid",
              "GPU memory", SlabStreams::bytes_for(static_cast<double>(bytes(plane))),
              SlabStreams::bytes_for(static_cast<double>(room)));
        }
        slabs_.push_back(slab_of(fitting));
      }
    }
    return true;
  }

  [[nodiscard]] std::vector<ArrayBinding> lay_out(std::size_t slab) const {
    std::byte* next = streams_.for_slab(slab).room.data();
    std::vector<ArrayBinding> bindings;
    for (const FieldSpec field : rule_.fields) {
      const std::int64_t bytes = array_bytes(grids_[slab].shape(field).size());
      bindings.push_back({next, next, field.stored() ? next + bytes : nullptr});
      next += arrays_of(field) * bytes;
    }
    return bindings;
  }

  template <class Visit>
  void for_fields(bool sparse, bool (FieldSpec::*is_wanted)() const, const Visit& visit) const {
    for (std::size_t f = 0; f < rule_.fields.size(); ++f) {
      if ((rule_.fields[f].feature != 0) == sparse && (rule_.fields[f].*is_wanted)()) visit(f);
    }
  }

  void upload(std::size_t slab, std::size_t f, const void* from, const ArrayBinding& to) const {
    const Grid& own = grids_[slab];
    const FieldSpec field = rule_.fields[f];
    const FieldShape whole = grid_.shape(field);
    const FieldShape part = own.shape(field);
    // The block of absent values.
    for (int layer = 0; part.layout.blocks != nullptr && layer < part.layers; ++layer) {
      for (void* array : {to.to, to.spare}) {
        if (array == nullptr) continue;
        own.device().copy(static_cast<std::byte*>(array) + layer * part.layer_size * rule_.value_bytes, from,
                          std::size_t{block_cells} * rule_.value_bytes);
      }
    }
    if (!own.has(storing(field.feature))) return;
    for (const auto [rows, stored_row] : slabs_[slab].copies_of({0, slabs_[slab].period})) {
      copy_rows(own.device(), rule_.value_bytes, {own.extent().width, rows.count}, {from, whole, rows.first},
                {to.to, part, stored_row});
    }
  }

  void download(std::size_t slab, std::size_t f, const void* from, void* to) const {
    const Grid& own = grids_[slab];
    const FieldSpec field = rule_.fields[f];
    if (!own.has(storing(field.feature))) return;
    const Slab& rows = slabs_[slab];
    copy_rows(own.device(), rule_.value_bytes, {own.extent().width, rows.own.count},
              {from, own.shape(field), rows.halo}, {to, grid_.shape(field), rows.own.first});
  }

  const Grid& grid_;
  RuleSpec rule_;
  SlabStreams& streams_;
  int steps_ = 1;
  /// The slabs into which the grid's stored rows are cut.
  std::vector<Slab> slabs_;
  std::deque<Grid> grids_;
};

}  // namespace

std::unique_ptr<Pieces> cut_for_streams(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule) {
  return std::make_unique<Streaming>(grid, setup, rule);
}

}  // namespace stencilsim
