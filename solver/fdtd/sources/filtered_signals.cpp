#include "solver/fdtd/sources/filtered_signals.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>

namespace stencilsim::fdtd {
namespace {

// Lengths in this file count a FilterBank's samples.
constexpr int longest_pulse = 1 << 13;
constexpr int longest_trial = 1 << 18;
/// The part of an output that may be cut off, as a fraction of the input's peak. It rises with the frame's
/// size, since tails that fall as a power of the time would else be very costly.
double cut_off_level(int frame_size) { return std::max(2e-6, 2e-9 * frame_size); }
/// Below this fraction the source counts as off.
constexpr double audible_level = 1e-3;
/// A pulse's outputs are played from where they reach this fraction, even if that is before the time 0.
constexpr double onset_level = 1e-4;
/// A kink in the waveform rings ahead for up to this long, since the band is limited. That is no precursor.
constexpr int ringing_ahead = 24;
/// The periods of the band's centre over which a long waveform is faded at the ends of a frame.
constexpr double fading_periods = 16;

int frame_size_for(double samples) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(samples))); }

/// The largest output of a few filters at each sample of a frame, over the input's peak.
class TrialRun {
 public:
  TrialRun(const FilterBank& bank, FilterBank::Frame frame) : frame_(std::move(frame)), levels_(frame_.size) {
    constexpr std::size_t tried = 64;
    const std::vector<std::array<int, 2>>& all = bank.filters().products;
    std::vector<std::array<int, 2>> few;
    for (std::size_t i = 0; i < all.size(); i += (all.size() / tried) | 1) few.push_back(all[i]);
    FilterBank::Table table;
    bank.tabulate(frame_, frame_.first, frame_.size, few, table);
    for (std::size_t i = 0; table.peak > 0 && i < table.values.size(); ++i)
      levels_[i / table.pitch] = std::max(levels_[i / table.pitch], std::abs(table.values[i]) / table.peak);
  }

  [[nodiscard]] const FilterBank::Frame& frame() const { return frame_; }
  /// The samples that must be quiet at either end of the frame.
  [[nodiscard]] int guard() const { return frame_.size / 16; }

  /// The first and the last sample above a level; the frame's middle if there is none.
  [[nodiscard]] std::array<std::int64_t, 2> above(double level) const {
    const auto is_loud = [&](double value) { return value > level; };
    const auto first = std::ranges::find_if(levels_, is_loud);
    if (first == levels_.end()) return {frame_.first + frame_.size / 2, frame_.first + frame_.size / 2};
    const auto last = std::find_if(levels_.rbegin(), levels_.rend(), is_loud).base() - 1;
    return {frame_.first + (first - levels_.begin()), frame_.first + (last - levels_.begin())};
  }
  /// The samples outside which all outputs may be cut off. The guards allow for the filters not tried.
  [[nodiscard]] std::array<std::int64_t, 2> extent() const {
    const auto [first, last] = above(cut_off_level(frame_.size));
    return {first - guard(), last + guard()};
  }
  [[nodiscard]] bool fits() const {
    return extent()[0] >= frame_.first && extent()[1] < frame_.first + frame_.size;
  }

 private:
  FilterBank::Frame frame_;
  std::vector<double> levels_;
};

/// Doubles a frame until it holds the answer to the waveform from `start` on, faded out after `length`.
std::optional<TrialRun> fit_frame(const FilterBank& bank, std::int64_t start, int length, int fading,
                                  double transit) {
  const double least = std::max(256.0, 1.4 * (length + fading + transit));
  if (!(least <= longest_trial)) return std::nullopt;
  for (int size = frame_size_for(least); size <= longest_trial; size *= 2) {
    const int lead = size / 8;
    TrialRun trial(bank, {start - lead, size,
                          [=](int n) { return smooth_rise(1.0 * (lead + length + fading - n) / fading); }});
    if (trial.fits()) return trial;
  }
  return std::nullopt;
}

/// Tabulates the outputs block by block, as the steps reach them.
struct BlockPlayer {
  std::shared_ptr<const FilterBank> bank;
  /// The signals are 0 unless a step's first sample lies in this range.
  std::array<std::int64_t, 2> active;
  /// The first samples that a block serves.
  std::int64_t block_length;
  /// The frame that holds a block, from the block's first sample.
  std::function<FilterBank::Frame(std::int64_t)> frame_for;
  std::optional<std::int64_t> tabulated = {};
  FilterBank::Table table = {};

  void operator()(std::int64_t step, std::span<double> /*memory*/, std::span<double> values) {
    const std::int64_t sample = bank->first_sample(step);
    if (sample < active[0] || sample > active[1]) {
      table = {};
      tabulated.reset();
      return std::fill(values.begin(), values.end(), 0);
    }
    const std::int64_t row = (sample - active[0]) % block_length;
    if (const std::int64_t first = sample - row; tabulated != first) {
      const auto rows = static_cast<int>(std::min(block_length - 1, active[1] - first)) + blended_rows;
      bank->tabulate(frame_for(first), first, rows, bank->filters().products, table);
      tabulated = first;
    }
    blend_rows(&table.values[row * table.pitch], table.pitch, bank->weights(step), values);
  }
};

}  // namespace

std::optional<FilteredSignals> filter_waveform(const Waveform& waveform, Filters filters, double transit,
                                               const Space& space) {
  // A block takes at most 128 MiB, or on a large grid four values for each cell.
  const auto longest_block = static_cast<std::int64_t>(
      std::max<std::size_t>(1 << 25, 4 * space.grid.points().cells()) / filters.products.size() + 1);
  const auto bank = std::make_shared<const FilterBank>(waveform, std::move(filters), space);
  const double interval = bank->interval();
  const auto sample_at = [&](double time) {
    return static_cast<std::int64_t>(std::min(time / interval, 1e15));
  };
  const std::int64_t start = sample_at(waveform.start);
  const std::int64_t end = sample_at(waveform.end) + blended_rows;
  const bool is_pulse = end - start <= longest_pulse;
  const auto fading = static_cast<int>(
      is_pulse ? 1 : std::clamp<double>(fading_periods / (space.band.central * interval), 1, longest_pulse));
  const int length = is_pulse ? static_cast<int>(end - start) : fading;
  const std::optional<TrialRun> trial = fit_frame(*bank, start, length, fading, transit / interval);
  if (!trial) return std::nullopt;

  const std::int64_t onset = trial->above(onset_level)[0];
  const std::int64_t head_start =
      is_pulse && onset < -ringing_ahead
          ? std::llround(static_cast<double>(-onset) * interval / space.clock.step)
          : 0;
  const auto [first, last] = trial->extent();
  BlockPlayer player{bank,
                     {std::max(first, bank->first_sample(-head_start)), last + 1 - blended_rows},
                     longest_block,
                     [frame = trial->frame()](std::int64_t /*first*/) { return frame; }};
  if (!is_pulse) {
    // Overlap-save: a block's frame has all the input that reaches the block, and is faded beyond that.
    const std::int64_t past = std::max<std::int64_t>(last - start, 0) + fading;
    const std::int64_t future = std::max<std::int64_t>(start - first, 0) + fading + blended_rows;
    const int size = frame_size_for(2.0 * static_cast<double>(past + future));
    player.active[1] = end + past;
    player.block_length = std::min(longest_block, size - past - future);
    player.frame_for = [=](std::int64_t block) {
      return FilterBank::Frame{block - past, size,
                               [=](int n) { return smooth_rise(1.0 * std::min(n, size - n) / fading); }};
    };
  }
  const double lag = static_cast<double>(trial->above(audible_level)[1] - start - length) * interval;
  return FilteredSignals{std::move(player), std::max(transit, lag), head_start};
}

}  // namespace stencilsim::fdtd
