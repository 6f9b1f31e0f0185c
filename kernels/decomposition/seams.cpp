// A rank's slab. A round steps the rows that others keep copies of, and sends them off. They travel while the
// interior is stepped, and then the halo is filled. So between rounds, every halo is current.
#include <stdexcept>

#include "kernels/core/row_copy.hpp"
#include "kernels/decomposition/pieces.hpp"

namespace stencilsim {
namespace {

/// Stored rows that go to one rank, or come from it, in the order of the message.
struct Link {
  int rank;
  std::vector<Rows> rows = {};

  [[nodiscard]] int row_count() const {
    int count = 0;
    for (const Rows run : rows) count += run.count;
    return count;
  }
};

class Seams final : public Pieces {
 public:
  Seams(const Grid& grid, EngineSetup setup, const RuleSpec& rule) : grid_(grid), rule_(rule) {
    const Slab& slab = grid.slab();
    if (slab.halo < rule.rows_per_step(slab)) throw std::invalid_argument("a rule reaches beyond the halo");
    setup.sites = sites_in(slab, setup.sites);
    setup.max_steps = std::min(setup.max_steps, slab.halo / rule.rows_per_step(slab));
    const Rows own = slab.own_as_stored();
    const Rows interior{own.first + slab.halo, own.count - 2 * slab.halo};
    setup.rows = {own};
    if (interior.count > 0) setup.rows = {{own.first, slab.halo}, {interior.end(), slab.halo}};
    add({&grid, setup});
    setup.rows = {interior};
    if (interior.count > 0) add({&grid, setup});
    link_ranks();
  }

  int depth(int of_engines) override { return grid_.team().combined(of_engines, std::ranges::min); }
  Fault::Key first_fault(Fault::Key own) override { return grid_.team().combined(own, std::ranges::min); }

  void run_round(std::span<const ArrayBinding> bindings, const AdvancePiece& advance) override {
    Team& team = grid_.team();
    advance(0, bindings);
    // A halo that is deeper than the other slabs comes round to this one again.
    Team::Message to_itself;
    for (const Link& link : outgoing_) {
      Team::Message message(move_rows(link, bindings, Way::out));
      parcel_.download(message);
      if (link.rank == team.rank()) {
        to_itself = std::move(message);
      } else {
        team.send(link.rank, std::move(message));
      }
    }
    if (all().size() > 1) advance(1, bindings);
    for (const Link& link : incoming_) {
      parcel_.upload(link.rank == team.rank() ? to_itself : team.receive(link.rank));
      move_rows(link, bindings, Way::in);
    }
    // A neighbour may need this rank's help to take its message, and should not wait a round for that.
    team.await_sent();
  }

 private:
  enum class Way : std::uint8_t { in, out };

  void link_ranks() {
    const Slab& own = grid_.slab();
    const auto is_in_halo = [](const Slab& slab, const Slab::Copy& copy) {
      return !slab.own_as_stored().contains(copy.stored_row);
    };
    std::int64_t most_values = 0;
    for (int rank = 0; rank < grid_.team().size(); ++rank) {
      const Slab other = Slab::part_of(own.period, rank, grid_.team().size(), own.halo, own.plane);
      Link out{rank};
      for (const Slab::Copy& copy : other.copies_of(own.own)) {
        if (is_in_halo(other, copy))
          out.rows.push_back({copy.of_grid.first - own.stored().first, copy.of_grid.count});
      }
      Link in{rank};
      for (const Slab::Copy& copy : own.copies_of(other.own)) {
        if (is_in_halo(own, copy)) in.rows.push_back({copy.stored_row, copy.of_grid.count});
      }
      most_values = std::max({most_values, values_of(out), values_of(in)});
      if (!out.rows.empty()) outgoing_.push_back(out);
      if (!in.rows.empty()) incoming_.push_back(in);
    }
    parcel_ = Buffer<std::byte>(grid_.device(), most_values * rule_.value_bytes);
  }

  [[nodiscard]] std::int64_t values_of(const Link& link) const {
    std::int64_t values = 0;
    for (const FieldSpec field : rule_.fields) {
      if (travels(field) && !field.in_nodes) values += packed_shape(field, link.row_count()).size();
    }
    for (const Rows rows : link.rows) values += grid_.nodes().states_in(rows);
    return values;
  }

  [[nodiscard]] bool travels(FieldSpec field) const { return field.stored() && grid_.has(field.feature); }
  [[nodiscard]] FieldShape packed_shape(FieldSpec field, int rows) const {
    return {grid_.layout(0), grid_.layout(0).in_rows(0, rows), grid_.shape(field).layers};
  }

  /// Moves a link's rows between the fields that the round writes and the parcel. Returns the parcel's bytes.
  std::size_t move_rows(const Link& link, std::span<const ArrayBinding> bindings, Way way) {
    std::size_t bytes = 0;
    for (std::size_t f = 0; f < bindings.size(); ++f) {
      if (!travels(rule_.fields[f]) || rule_.fields[f].in_nodes) continue;
      RowsAt<void> packed{parcel_.data() + bytes, packed_shape(rule_.fields[f], link.row_count())};
      for (const Rows rows : link.rows) {
        const RowsAt<void> field{bindings[f].to, grid_.shape(rule_.fields[f]), rows.first};
        const RowsAt<void>& from = way == Way::out ? field : packed;
        copy_rows(grid_.device(), rule_.value_bytes, {grid_.extent().width, rows.count},
                  {from.data, from.shape, from.row}, way == Way::out ? packed : field);
        packed.row += rows.count;
      }
      bytes += packed.shape.size() * rule_.value_bytes;
    }
    // The states of nodes come last, since they would leave the rows behind them unaligned.
    const auto in_nodes = std::ranges::find_if(rule_.fields, &FieldSpec::in_nodes);
    if (in_nodes == rule_.fields.end()) return bytes;
    return bytes +
           move_states(link, bindings[in_nodes - rule_.fields.begin()].to, parcel_.data() + bytes, way);
  }

  std::size_t move_states(const Link& link, void* states, std::byte* packed, Way way) const {
    std::int64_t moved = 0;
    for (const Rows rows : link.rows) {
      const std::int64_t first = grid_.nodes().states_before(rows.first);
      const std::int64_t count = grid_.nodes().states_in(rows);
      if (way == Way::out) {
        copy_states(grid_.device(), rule_.value_bytes, states, first, packed, moved, count);
      } else {
        copy_states(grid_.device(), rule_.value_bytes, packed, moved, states, first, count);
      }
      moved += count;
    }
    return moved * rule_.value_bytes;
  }

  const Grid& grid_;
  RuleSpec rule_;
  std::vector<Link> outgoing_;
  std::vector<Link> incoming_;
  Buffer<std::byte> parcel_;
};

}  // namespace

std::unique_ptr<Pieces> cut_at_seams(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule) {
  return std::make_unique<Seams>(grid, setup, rule);
}

}  // namespace stencilsim
