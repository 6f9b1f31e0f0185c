#include "kernels/cuda/site_plan.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace stencilsim::cuda {
namespace {

/// The widest word has this many cells.
constexpr int word_alignment = tile_alignment;

/// Gives one thread's sites their words. Their x and y count within the thread's cells.
ThreadSites add_words(SitePlan& plan, const std::vector<Site>& sites, ThreadShape shape) {
  ThreadSites record;
  for (const Site& site : sites)
    (site.action == SiteAction::record ? record.tapped_rows : record.driven_rows) |= 1U << site.y;
  // Lengthens a table's row, and returns where row 0 would be.
  const auto append = [&](unsigned rows, int& length) {
    if (rows == 0) return 0;
    const int origin = length - std::countr_zero(rows) * shape.columns;
    length = round_up(origin + static_cast<int>(std::bit_width(rows)) * shape.columns, word_alignment);
    return origin;
  };
  auto drive_length = static_cast<int>(plan.drive_columns.size());
  record.first_drive = append(record.driven_rows, drive_length);
  record.first_tap = append(record.tapped_rows, plan.tap_row_length);
  plan.drive_columns.resize(drive_length, -1);

  for (const Site& site : sites) {
    const int cell = site.y * shape.columns + site.x;
    if (site.action == SiteAction::record) {
      plan.tap_places.resize(std::max<std::size_t>(plan.tap_places.size(), site.column + 1), -1);
      plan.tap_places[site.column] = record.first_tap + cell;
      continue;
    }
    // A site that sets comes after one that adds, and replaces it.
    plan.drive_columns[record.first_drive + cell] = site.column;
    if (site.action == SiteAction::set) record.set_cells |= 1U << cell;
  }
  return record;
}

}  // namespace

SitePlan plan_sites(TilePlan& tiles, const SiteIndex& sites, std::span<const VariantShape> variants) {
  SitePlan plan;
  if (sites.all().empty()) return plan;
  for (Tile& tile : tiles.tiles) {
    const Region computed = tile.owned.grown(tiles.rim);
    const ThreadShape shape = variants[tile.variant].thread;
    std::map<std::pair<int, int>, std::vector<Site>> by_thread_and_field;
    for (Site site : sites.for_tile(computed, tile.owned)) {
      const int thread =
          (site.y - computed.y) / shape.rows * warp_lanes + (site.x - computed.x) / shape.columns;
      site.x = (site.x - computed.x) % shape.columns;
      site.y = (site.y - computed.y) % shape.rows;
      by_thread_and_field[{thread, site.field}].push_back(site);
    }
    if (by_thread_and_field.empty()) continue;
    tile.site_list = static_cast<int>(plan.thread_entries.size());
    plan.thread_entries.resize(tile.site_list + block_threads);
    for (const auto& [key, own] : by_thread_and_field) {
      int& entry = plan.thread_entries[tile.site_list + key.first];
      if (entry == 0) entry = static_cast<int>(plan.records.size()) << site_fields;
      entry |= 1 << key.second;
      plan.records.push_back(add_words(plan, own, shape));
    }
  }
  return plan;
}

}  // namespace stencilsim::cuda
