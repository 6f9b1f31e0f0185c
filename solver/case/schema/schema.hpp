// The vocabulary of the key table. A key is declared once, and validation, defaults and messages follow.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "solver/case/formula/parser.hpp"

namespace stencilsim::schema {

struct Limits {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  bool low_excluded = false;
  bool may_be_infinite = false;
};

inline constexpr Limits any_finite{};
inline constexpr Limits positive{.low = 0, .low_excluded = true};
inline constexpr Limits not_negative{.low = 0};

struct Key;

struct Type {
  enum class Form : std::uint8_t {
    number,  ///< with `variables`, a formula of them
    integer,
    boolean,
    text,
    file,      ///< a path from the case file, which is made absolute
    choice,    ///< one of `keys`
    list,      ///< of parts[0]
    named,     ///< a map from the user's names to parts[0]
    record,    ///< a map of `keys`
    tagged,    ///< one of the records in `keys`, chosen by its entry `tag`
    either,    ///< the one of `parts` that has the value's shape: scalar, list or map
    anything,  ///< what it must be depends on other keys
  };

  Form form = Form::text;
  Dimension dimension = {};
  /// Of a number, or of a list's length.
  Limits limits = {};
  std::vector<Variable> variables = {};
  std::vector<Key> keys;
  std::vector<Type> parts;
  std::string tag = {};
  std::string default_tag = {};
  /// The keys of a record that a bare value stands for.
  std::vector<std::string> shorthand = {};
  /// Of a frequency: a number with a unit of length is its wavelength in vacuum.
  bool takes_wavelength = false;
  /// Of a pair: it may be written A/B, which is then no quotient.
  bool takes_slash = false;
};

struct Key {
  enum class Presence : std::uint8_t { optional, required };

  std::string name;
  Type type = {};
  Presence presence = Presence::optional;
  /// As YAML.
  std::string default_value = {};
  std::string help = {};

  /// Whether `none` is the same as leaving it out.
  [[nodiscard]] bool may_be_none() const;
  /// Whether no value at all is, as in `monitors:` with every item commented out.
  [[nodiscard]] bool may_be_empty() const;
};

using Keys = std::vector<Key>;
Keys operator+(Keys first, const Keys& second);

Type number(Dimension dimension = {}, Limits limits = any_finite);
Type frequency_or_wavelength(Limits limits);
Type formula(std::vector<Variable> variables, Limits limits = any_finite);
Type formula_of_position(Limits limits = any_finite);
Type integer(double low, double high);
Type boolean();
Type text();
Type file();
Type choice(const std::vector<std::string>& names);
Type list(Type item, double shortest = 0, double longest = HUGE_VAL);
Type pair(Type item);
/// One value for both, or [x, y].
Type one_or_pair(const Type& item);
Type point();
Type named(Type item);
Type record(Keys keys, std::vector<std::string> shorthand = {});
Type tagged(std::string tag, Keys variants, std::string default_tag = "");
Type either(std::vector<Type> parts);
Type or_none(Type type);

Key required(std::string name, Type type, std::string help);
Key optional(std::string name, Type type, std::string help);
Key with_default(std::string name, Type type, std::string default_value, std::string help);
/// One alternative of a tagged type.
Key variant(std::string name, Keys keys, std::string help);

/// Models, shapes, sources and monitors stand in tables whose rows hold a variant as `keys`, and its reader.
template <class Row>
Keys variants_of(const std::vector<Row>& table) {
  Keys variants;
  for (const Row& row : table) variants.push_back(row.keys);
  return variants;
}

/// The name has passed validation.
template <class Row>
const Row& row_for(const std::vector<Row>& table, const std::string& name) {
  return *std::ranges::find(table, name, [](const Row& row) { return row.keys.name; });
}

}  // namespace stencilsim::schema
