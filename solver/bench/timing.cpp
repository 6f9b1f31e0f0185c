#include "solver/bench/timing.hpp"

#include <algorithm>

#include "solver/run/request.hpp"

namespace stencilsim::bench {
namespace {

/// do_about(n) does about n units of work, waits for them, and returns how many they were.
double median_rate(const std::function<std::int64_t(int)>& do_about, Patience patience) {
  constexpr int most_at_once = 1 << 14;
  std::vector<double> rates;
  for (int portion = 16; std::ssize(rates) <= patience.repeats;) {
    const WallClock::time_point start = WallClock::now();
    std::int64_t done = 0;
    do {
      const WallClock::time_point before = WallClock::now();
      done += do_about(portion);
      if (seconds_since(before) < patience.seconds / 2) portion = std::min(most_at_once, 2 * portion);
    } while (seconds_since(start) < patience.seconds);
    rates.push_back(static_cast<double>(done) / seconds_since(start));
  }
  // The first timing only warmed up.
  std::sort(rates.begin() + 1, rates.end());
  return rates[1 + patience.repeats / 2];
}

}  // namespace

double rate_of(const Work& work, Device& device, Patience patience) {
  const auto repeat = [&](int count) {
    for (int i = 0; i < count; ++i) work();
    device.wait();
    return count;
  };
  return median_rate(repeat, patience);
}

double copy_bandwidth(Device& device, Patience patience) {
  // Up to 512 MiB, far more than any cache holds.
  const std::size_t bytes =
      std::min<std::size_t>(512, static_cast<std::size_t>(device.free_bytes() / 4) >> 20) << 20;
  return 2 * static_cast<double>(bytes) * rate_of(plain_copy(device, bytes), device, patience);
}

double rate_of(const Case& job, Device& device, Patience patience) {
  const OutputSpec& spec = job.problem->output_spec();
  const Simulation simulation = job.problem->set_up(device);
  Model& model = *simulation.model;
  model.randomize();
  const auto advance = [&](int effort) {
    const std::int64_t before = model.counters().evaluations;
    model.advance_toward(spec.timeline.end.actual, effort);
    return model.counters().evaluations - before;
  };
  return median_rate(advance, patience) * static_cast<double>(spec.mesh.extent().cells());
}

}  // namespace stencilsim::bench
