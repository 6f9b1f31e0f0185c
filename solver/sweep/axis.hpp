// The values that a sweep gives to one key.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "solver/case/formula/parser.hpp"
#include "solver/case/yaml/node.hpp"

namespace stencilsim::sweep {

inline constexpr std::size_t max_runs = 1'000'000;

class Axis {
 public:
  /// Reads KEY=A,B,C or KEY=FROM:TO:STEP. Returns nothing if the word is a plain override.
  static std::optional<Axis> from_word(const std::string& word, const Scope& scope);
  /// Reads an entry of the `sweep` key.
  static Axis from_entry(const Node& entry, const Scope& scope);

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] std::size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  /// The value with this index, as YAML.
  [[nodiscard]] std::string value(std::size_t index) const;
  /// The values that were written out one by one, as opposed to those of a range.
  [[nodiscard]] std::vector<std::string> listed_values() const;

 private:
  /// Evenly spaced numbers, worked out when asked for; or one value of any kind.
  struct Stretch {
    std::string text_or_unit;
    bool is_range = false;
    double from = 0;
    double step = 0;
    double largest = 0;
  };
  struct RangeTexts {
    std::string from;
    std::string to;
    std::optional<std::string> step;
    std::optional<std::string> count = {};
  };

  explicit Axis(std::string key) : key_(std::move(key)) {}

  void add(Stretch stretch, double count, const Location& where);
  void add_range(const RangeTexts& texts, const Scope& scope, const Location& where);

  std::string key_;
  std::vector<Stretch> stretches_;
  /// For each stretch, the number of values up to its end.
  std::vector<std::size_t> ends_;
};

/// Whether KEY=VALUE is more than a plain override.
bool is_swept(const std::string& word);

}  // namespace stencilsim::sweep
