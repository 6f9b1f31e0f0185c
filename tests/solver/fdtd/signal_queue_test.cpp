#include "solver/fdtd/stepping/signal_queue.hpp"

#include <gmock/gmock.h>

#include "tests/support/scratch.hpp"

namespace stencilsim::fdtd {
namespace {

/// Its signals are the step, and the sum of all steps so far.
std::vector<Source> counting_source() {
  const auto count = [](std::int64_t step, std::span<double> memory, std::span<double> values) {
    values[0] = static_cast<double>(step);
    values[1] = memory[0] += values[0];
  };
  return {{.waveform = {}, .signal_count = 2, .signals = count, .memory = {0}}};
}

std::vector<double> rows_of(const SignalQueue& queue, std::int64_t after, std::int64_t last) {
  std::vector<double> all;
  queue.for_rows(after, last, [&](std::int64_t first_step, std::span<const double> rows) {
    EXPECT_EQ(rows[0], first_step);
    all.insert(all.end(), rows.begin(), rows.end());
  });
  return all;
}

TEST(SignalQueue, ShowsRowsAcrossTheEndOfItsRing) {
  const std::vector<Source> sources = counting_source();
  SignalQueue queue(sources, 4);
  queue.tabulate_until(5);
  EXPECT_THAT(rows_of(queue, 1, 5), testing::ElementsAre(2, 3, 3, 6, 4, 10, 5, 15));
}

TEST(SignalQueue, GoesOnFromACheckpointWithALongerLead) {
  const std::vector<Source> sources = counting_source();
  const Scratch folder;
  SignalQueue longer(sources, 7);
  longer.tabulate_until(9);
  Archive::store({folder.path() / "queue.h5"}, [&](const Archive& archive) { longer.serialize(archive, 3); });
  SignalQueue shorter(sources, 2);
  Archive::load(folder.path() / "queue.h5", [&](const Archive& archive) { shorter.serialize(archive, 3); });
  EXPECT_EQ(rows_of(shorter, 3, 9), rows_of(longer, 3, 9));
  shorter.tabulate_until(10);
  EXPECT_THAT(rows_of(shorter, 8, 10), testing::ElementsAre(9, 45, 10, 55));
}

}  // namespace
}  // namespace stencilsim::fdtd
