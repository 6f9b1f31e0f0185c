#pragma once

#include <array>
#include <cstdint>

namespace stencilsim::expression {

/// Where a RowProgram finds a value: in a row, or in one block that stands for all of a uniform row.
struct RowPlace {
  /// The caller gives the first four banks, as the numbers 0 to 3.
  enum Bank : std::uint8_t { scratch = 4, constants, numbers, bank_count };
  static constexpr int block_bytes = 128;

  int bank = constants;
  /// In values.
  int offset = 0;

  [[nodiscard]] bool is_row() const { return bank <= scratch; }
  bool operator==(const RowPlace&) const = default;
};

template <class Real>
using RowBanks = std::array<Real*, RowPlace::bank_count>;

}  // namespace stencilsim::expression
