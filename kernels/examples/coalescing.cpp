// Counts what several ways of indexing a matrix cost each warp, and compares with counts worked out by hand.
#include "coalescing.hpp"

#include <cstdio>
#include <exception>

using namespace coalescing;

namespace {

struct Pattern {
  const char* name;
  int element_bytes;
  Dimensions threads;
  int (*index)(int x, int y);
  /// The traffic of a single warp.
  Traffic expected;
};

constexpr int side = 64;
constexpr std::array patterns{
    Pattern{"floats along a row", 4, {32, 8}, [](int x, int y) { return y * side + x; }, {1, 4, 1, 0}},
    Pattern{"shifted by one", 4, {32, 8}, [](int x, int y) { return y * side + x + 1; }, {1, 5, 2, 0}},
    Pattern{"in blocks of 8 x 8", 4, {8, 8}, [](int x, int y) { return y * side + x; }, {1, 4, 4, 3}},
    Pattern{"every other one", 4, {32, 8}, [](int x, int y) { return 2 * (y * side + x); }, {1, 8, 2, 1}},
    Pattern{"down a column", 4, {32, 8}, [](int x, int y) { return x * side + y; }, {1, 32, 32, 31}},
    Pattern{
        "down a padded column", 4, {32, 8}, [](int x, int y) { return x * (side + 1) + y; }, {1, 32, 32, 0}},
    Pattern{"one for the whole warp", 4, {32, 8}, [](int /*x*/, int y) { return y; }, {1, 1, 1, 0}},
    Pattern{"doubles along a row", 8, {32, 8}, [](int x, int y) { return y * side + x; }, {1, 8, 2, 0}},
    Pattern{"float4 along a row", 16, {32, 8}, [](int x, int y) { return y * side + x; }, {1, 16, 4, 0}}};

bool costs_as_expected(const Pattern& pattern) {
  const Dimensions threads = pattern.threads;
  const Traffic all =
      count_traffic({{side / threads.x, side / threads.y}, threads}, pattern.element_bytes,
                    [&](Dimensions block, Dimensions thread) {
                      return pattern.index(block.x * threads.x + thread.x, block.y * threads.y + thread.y);
                    });
  const auto per_warp = [&](std::int64_t count) {
    return static_cast<double>(count) / static_cast<double>(all.requests);
  };
  std::printf("%-24s %7g %6g %15g\n", pattern.name, per_warp(all.sectors), per_warp(all.lines),
              per_warp(all.bank_conflicts));
  constexpr int warps = side * side / warp_lanes;
  const Traffic& one = pattern.expected;
  return all == Traffic{warps, warps * one.sectors, warps * one.lines, warps * one.bank_conflicts};
}

}  // namespace

int main() try {
  std::puts("for each warp            sectors  lines  bank conflicts");
  return std::ranges::count_if(patterns, costs_as_expected) == std::ssize(patterns) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
