#pragma once

#include <algorithm>
#include <vector>

#include "kernels/core/field_store.hpp"
#include "kernels/core/maps.hpp"
#include "solver/fdtd/recording/recording.hpp"

namespace stencilsim::fdtd {

/// Keeps the margins of BlochLayout filled. It holds no state: a checkpoint has the margins with the fields.
template <class Rule>
class Margins {
 public:
  Margins(const Grid& grid, const YeeGrid& yee_grid, const Recording& recording)
      : device_(grid.device()),
        layout_(yee_grid),
        copies_(layout_.copies(grid.slab())),
        // A GPU takes a stretch with a warp, and a CPU with a loop.
        stretch_length_(device_.kind() == DeviceKind::cuda ? 32 : 1024) {
    if (copies_.runs.empty()) return;
    is_read_ = std::ranges::any_of(recording.spectra(), &SpectrumRequest::is_map) ||
               std::ranges::any_of(recording.taps(),
                                   [&](const Site& tap) { return layout_.y().period(tap.y) != 0; });
    const StretchCutter cutter(grid, Rule::fields, copies_.pitch, stretch_length_);
    std::vector<TurnedStretch> stretches;
    const int margin = layout_.y().margin;
    // A rank's rows are counted otherwise, but it refills them all.
    const auto depth_of = [&](int row) {
      return std::clamp(std::max(margin - row, row + 1 - margin - layout_.y().points), 0, margin);
    };
    for (int depth = 0; depth <= margin; ++depth) {
      for (const TurnedRun& run : copies_.runs) {
        if (depth_of(run.y) == depth) cutter.add(run, stretches);
      }
      stretches_within_.push_back(stretches.size());
    }
    stretches_ = Buffer(device_, stretches);
  }

  /// Null without margins.
  [[nodiscard]] const TurnedCopies* copies() const { return copies_.runs.empty() ? nullptr : &copies_; }
  /// The most steps that may be taken without a refill.
  [[nodiscard]] int interval() const { return copies_.interval > 0 ? copies_.interval : Fault::last_step; }

  /// Sees to the margins for an advance from this step. Returns how many of the steps it may take.
  int prepare(std::int64_t step, int steps, EngineSkills skills, FieldStore<Rule>& store,
              AdvanceOptions& options) const {
    if (copies_.interval == 0) return steps;
    const auto spoilt = static_cast<int>(step % interval());
    options.refills_margins = skills.refills_margins && spoilt == 0 && steps >= interval();
    if (options.refills_margins) return steps - steps % interval();
    const int taken = std::min(steps, interval() - spoilt);
    // Most rows of a thin strip are margin. Those that are spoilt need not be worked out, and neither does
    // the last if nothing reads it before the next refill.
    const int left = interval() - spoilt - taken + (taken < steps && !is_read_ ? 0 : 1);
    const int margin = layout_.y().margin;
    // Unused rows that are stepped have to be refilled too, or they might grow without bound.
    if (spoilt == 0)
      refill(store, stretches_within_[skills.skips_unwanted_rows ? std::min(taken + left, margin) : margin]);
    if (margin > 0) options.wanted_rows = layout_.rows_with_margins(left);
    return taken;
  }

 private:
  void refill(FieldStore<Rule>& store, std::size_t stretch_count) const {
    using Copy = CopyTurned<typename Rule::Real>;
    static_assert(field_count<Rule> <= Copy::most_fields);
    Copy copy{stretches_.data(), {}};
    for (int f = 0; f < field_count<Rule>; ++f) copy.fields[f] = store[f].data();
    for_each(device_, {stretch_length_, static_cast<int>(stretch_count)}, copy);
  }

  Device& device_;
  BlochLayout layout_;
  TurnedCopies copies_;
  int stretch_length_;
  /// Whether monitors look one row into the margins while the fields are stepped.
  bool is_read_ = false;
  /// From the inner rows to the outer ones.
  Buffer<TurnedStretch> stretches_;
  /// How many of them lie within 0, 1, … rows of the Yee grid.
  std::vector<std::size_t> stretches_within_;
};

}  // namespace stencilsim::fdtd
