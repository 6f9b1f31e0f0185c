#pragma once

#include <cstdint>

#include "kernels/core/portable.hpp"

namespace stencilsim {

struct RandomWords {
  std::uint32_t word[4];
};

/// Philox-4x32-10 (Salmon et al., 2011): random bits as a pure function of a key and a counter, so that they
/// depend on no order of evaluation.
STENCILSIM_INLINE RandomWords philox(std::uint64_t key, std::uint64_t counter_low,
                                     std::uint64_t counter_high) {
  const auto low = [](std::uint64_t both) { return static_cast<std::uint32_t>(both); };
  const auto high = [](std::uint64_t both) { return static_cast<std::uint32_t>(both >> 32); };
  RandomWords state{{low(counter_low), high(counter_low), low(counter_high), high(counter_high)}};
  // Unrolled, so that a loop over cells vectorises.
  for_constants<10>([&]<int Round>() {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * state.word[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * state.word[2];
    state = {{high(second) ^ state.word[1] ^ (low(key) + Round * 0x9E3779B9U), low(second),
              high(first) ^ state.word[3] ^ (high(key) + Round * 0xBB67AE85U), low(first)}};
  });
  return state;
}

/// The key of one of a seed's independent streams.
STENCILSIM_INLINE std::uint64_t stream_key(std::uint64_t seed, int stream) {
  return seed + stream * std::uint64_t{0x9E3779B97F4A7C15};
}

/// In [0, 1), for filling a field.
inline double uniform_noise(std::uint64_t seed, int x, int y) {
  return philox(seed, x, y).word[0] / 4294967296.0;
}

}  // namespace stencilsim
