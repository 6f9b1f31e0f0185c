// Follows dimensions through a formula. Numbers without a unit are in SI and may stand for anything, so a
// mismatch is reported only where units that were written prove it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>

#include "solver/case/formula/operations.hpp"
#include "solver/case/formula/units.hpp"

namespace stencilsim {

class FormulaError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// The byte of the formula at which it was noticed.
  std::size_t offset = 0;
};

struct Measure {
  enum class Certainty : std::uint8_t {
    implied,  ///< from bare numbers, constants and variables
    written,  ///< a unit took part
    unknown,  ///< a param without a unit took part
  };

  Dimension dimension = {};
  Certainty certainty = Certainty::implied;

  [[nodiscard]] bool conflicts_with(Dimension wanted) const {
    return certainty == Certainty::written && dimension != wanted;
  }
};

/// `exponent` is the last argument's value, if that is constant.
Measure measure_of(const Operation& operation, std::span<const Measure> arguments,
                   std::optional<double> exponent);

}  // namespace stencilsim
