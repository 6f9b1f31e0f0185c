#include "kernels/cpu/tile_tasks.hpp"

#include <algorithm>

namespace stencilsim::cpu {
namespace {

/// Appends tasks to a list, unless they are the same as those `before`.
Stretch add_unless_same(std::vector<Task>& list, const std::vector<Task>& tasks, Stretch before) {
  if (std::ranges::equal(tasks, before.of(list))) return before;
  list.insert(list.end(), tasks.begin(), tasks.end());
  return {static_cast<int>(list.size() - tasks.size()), static_cast<int>(list.size())};
}

/// The items in some rows, of a part of a list that is sorted by rows.
template <class T>
Stretch in_rows(const std::vector<T>& list, Stretch part, Rows rows) {
  const auto first_from = [&](int y) {
    return static_cast<int>(std::ranges::lower_bound(part.of(list), y, {}, &T::y) - part.of(list).begin());
  };
  return {part.first + first_from(rows.first), part.first + first_from(rows.end())};
}

class TaskPlanner {
 public:
  TaskPlanner(Tile& tile, const VariantMap& variants, const RuleSpec& rule, const TileKernel& kernel)
      : tile_(tile), variants_(variants), rule_(rule), kernel_(kernel), passes_(kernel.passes.size()) {
    sort_sites();
    for (int p = last_; p > 0; --p) passes_[p - 1].rim = passes_[p].rim + kernel.passes[p].reach;
  }

  void plan(int band_rows) {
    for (int y = tile_.computed.y; y < tile_.computed_rows().end(); ++y) plan_row(y);
    const int before = band_rows - 1 + kernel_.passes.back().lag;
    tile_.band_starts = {tile_.computed.y - before, tile_.computed.height + before};
    Stretch band;
    for (int y = tile_.band_starts.first; y < tile_.band_starts.end(); ++y) {
      found_.clear();
      for (int p = 0; p <= last_; ++p) add_pass(p, {y, band_rows});
      tile_.bands.push_back(band = add_unless_same(tile_.tasks, found_, band));
    }
  }

 private:
  struct PassPlan {
    /// How far the later passes of the step look.
    Margin rim;
    Stretch sites;
    /// The tasks of single rows, and those that each row has. Successive rows with the same ones share them.
    std::vector<Task> tasks;
    std::vector<Stretch> of_row;
  };

  void sort_sites() {
    std::vector<Site> sorted;
    for (int p = 0; p <= last_; ++p) {
      const auto first = static_cast<int>(sorted.size());
      std::ranges::copy_if(tile_.sites, std::back_inserter(sorted), [&](const Site& site) {
        return (kernel_.passes[p].sites_after >> site.field & 1) != 0;
      });
      passes_[p].sites = {first, static_cast<int>(sorted.size())};
    }
    tile_.sites = std::move(sorted);
  }

  /// For each line of a row. It has no loop where a site has to act between the two passes.
  [[nodiscard]] std::vector<FusedLoop> fused_loops(int y) const {
    std::vector<FusedLoop> fused;
    for (const int variant : variants_.row(y)) fused.push_back(kernel_.fused[variant]);
    for (int p = 0; p < last_; ++p) {
      for (const Site& site : in_rows(tile_.sites, passes_[p].sites, {y, 1}).of(tile_.sites)) {
        if (FusedLoop& line = fused[(site.x - tile_.computed.x) / line_]; line.earlier_pass <= p) line = {};
      }
    }
    return fused;
  }

  [[nodiscard]] Task task_of(int pass, Loop loop) const {
    const Margin rim = passes_[pass].rim;
    return {.loop = loop,
            .range = {},
            .south_rim = static_cast<std::int16_t>(std::min(rim.south, rule_.reach.south)),
            .north_rim = static_cast<std::int16_t>(std::min(rim.north, rule_.reach.north))};
  }

  /// Adds a task for each run of lines with the same loop, from east to west.
  template <class TaskAt>
  void add_runs(const TaskAt& task_at) {
    for (int line = tile_.computed.width / line_ - 1; line >= 0; --line) {
      Task task = task_at(line);
      if (task.loop == nullptr) continue;
      task.range = {line * line_, (line + 1) * line_};
      if (!found_.empty() && found_.back().loop == task.loop && found_.back().range.first == task.range.end) {
        found_.back().range.first = task.range.first;
      } else {
        found_.push_back(task);
      }
    }
  }

  void plan_row(int y) {
    const std::span variants = variants_.row(y);
    const std::vector<FusedLoop> fused = fused_loops(y);
    for (int p = 0; p <= last_; ++p) {
      found_.clear();
      add_runs([&](int line) {
        if (!tile_.stepped.contains(tile_.computed.x + line * line_, y)) return Task{};
        const auto [loop, earlier] = fused[line];
        if (loop != nullptr && (p == earlier || p == last_))
          return task_of(earlier, p == last_ ? loop : nullptr);
        return task_of(p, kernel_.passes[p].of_variant[variants[line]]);
      });
      // A Keyed pass finds its own runs.
      if (kernel_.passes[p].find_key_runs != nullptr && !found_.empty()) {
        found_[0].range.first = found_.back().range.first;
        found_.resize(1);
      }
      PassPlan& pass = passes_[p];
      pass.of_row.push_back(
          add_unless_same(pass.tasks, found_, pass.of_row.empty() ? Stretch{} : pass.of_row.back()));
    }
    plan_preparation(y);
  }

  void plan_preparation(int y) {
    const std::span variants = variants_.row(y);
    found_.clear();
    if (!kernel_.prepare.empty()) add_runs([&](int line) { return Task{kernel_.prepare[variants[line]]}; });
    for (const PassLoops& pass : kernel_.passes)
      add_runs([&](int line) {
        return Task{pass.of_variant[variants[line]] != nullptr ? pass.find_key_runs : nullptr};
      });
    tile_.row(y).preparation =
        add_unless_same(tile_.tasks, found_, y > tile_.computed.y ? tile_.row(y - 1).preparation : Stretch{});
  }

  void add_pass(int p, Rows band) {
    const auto rows_of = [&](int pass) {
      return Rows{band.first + kernel_.passes[pass].lag, band.count} & tile_.stepped_rows();
    };
    const auto add = [&](Task task, Rows rows) {
      task.first_row = static_cast<std::int16_t>(rows.first - band.first);
      task.rows = static_cast<std::int16_t>(rows.count);
      found_.push_back(task);
    };
    const auto add_list = [&](Loop loop, Stretch items, Rows rows) {
      Task task = task_of(p, loop);
      task.range = items;
      task.is_over_list = true;
      if (items.first < items.end) add(task, rows);
    };
    const PassPlan& pass = passes_[p];
    const auto tasks_of = [&](int y) { return pass.of_row[y - tile_.computed.y]; };
    const Rows rows = rows_of(p);
    for (int end = rows.end(), first = end; end > rows.first; end = first) {
      while (first > rows.first && tasks_of(first - 1) == tasks_of(end - 1)) --first;
      for (const Task& task : tasks_of(first).of(pass.tasks)) add(task, {first, end - first});
    }
    add_list(kernel_.sites, in_rows(tile_.sites, pass.sites, rows), rows);
    if (const Loop nodes = kernel_.passes[p].nodes; nodes != nullptr) {
      const Stretch all{0, static_cast<int>(tile_.nodes.size())};
      add_list(nodes, in_rows(tile_.nodes, all, rows_of(p + 1)), rows_of(p + 1));
    }
  }

  Tile& tile_;
  const VariantMap& variants_;
  const RuleSpec& rule_;
  const TileKernel& kernel_;
  std::vector<PassPlan> passes_;
  int last_ = static_cast<int>(passes_.size()) - 1;
  int line_ = line_bytes / rule_.value_bytes;
  /// The tasks of the row or band in hand.
  std::vector<Task> found_;
};

}  // namespace

void plan_tasks(Tile& tile, const VariantMap& variants, const RuleSpec& rule, const TileKernel& kernel,
                int band_rows) {
  TaskPlanner(tile, variants, rule, kernel).plan(band_rows);
}

}  // namespace stencilsim::cpu
