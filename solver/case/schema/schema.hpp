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
    number,  ///< a number or, with `variables`, a formula of them
    integer,
    boolean,
    text,
    file,      ///< a path relative to the case file, which is made absolute
    choice,    ///< one of the names in `keys`
    list,      ///< a list whose items have the type parts[0]
    named,     ///< a map from the user's names to values of the type parts[0]
    record,    ///< a map with the entries in `keys`
    tagged,    ///< one of the records in `keys`, selected by the entry that `tag` names
    either,    ///< whichever of `parts` has the value's shape: scalar, list or map
    anything,  ///< not validated here, since its type depends on other keys
  };

  Form form = Form::text;
  Dimension dimension = {};
  /// The limits on a number, or on a list's length.
  Limits limits = {};
  std::vector<Variable> variables = {};
  std::vector<Key> keys;
  std::vector<Type> parts;
  std::string tag = {};
  std::string default_tag = {};
  /// The keys of a record that are all set when a bare value is given in place of the mapping.
  std::vector<std::string> shorthand = {};
  /// Whether a frequency may be given as its vacuum wavelength, which is recognised by a unit of length.
  bool takes_wavelength = false;
  /// Whether a pair may be written A/B, which is then not read as a quotient.
  bool takes_slash = false;
  /// For a pair that users may take for a position in 3D: what to tell them if it has three items.
  std::string advice_in_3d = {};
  /// Whether a formula may have names that only the model knows.
  Names names = Names::known;
  /// An earlier key of the same record. If that gives a count, this value is read once for each number up to
  /// it, which formulas know as `i`.
  std::string counted_by = {};
  /// A key of this record that holds a list named `count`. If the record's formulas use `i`, `j` or `k`, it
  /// is read once for each set of indices below that count, from 0, with `i` running fastest.
  std::string repeated_by = {};
};

struct Key {
  enum class Presence : std::uint8_t { optional, required };

  std::string name;
  Type type = {};
  Presence presence = Presence::optional;
  /// The default, as YAML text. Empty if there is none.
  std::string default_value = {};
  /// Whole sentences that can be understood alone. A default that `default_value` cannot express goes last,
  /// as in "The fields to store. The default is the main field."
  std::string help = {};

  /// Whether the value `none` means the same as leaving the key out.
  [[nodiscard]] bool may_be_none() const;
  /// Whether an empty value means the same as leaving the key out, as in `monitors:` with every item
  /// commented out.
  [[nodiscard]] bool may_be_empty() const;
};

using Keys = std::vector<Key>;
Keys operator+(Keys first, const Keys& second);
std::vector<std::string> names_of(const Keys& keys);

Type number(Dimension dimension = {}, Limits limits = any_finite);
Type frequency_or_wavelength(Limits limits);
Type formula(std::vector<Variable> variables, Limits limits = any_finite);
Type formula_of_position(Limits limits = any_finite);
/// A formula of x, y and, on a 3D grid, z.
Type formula_in_space();
/// A formula of x, y and t, and of the names that a model defines.
Type open_formula(Limits limits = any_finite);
Type integer(double low, double high);
Type boolean();
Type text();
Type file();
Type choice(const std::vector<std::string>& names);
Type list(Type item, double shortest = 0, double longest = HUGE_VAL);
Type pair(Type item);
/// One value for both axes, or [x, y].
Type one_or_pair(const Type& item);
Type point();
// These three have a third item on a 3D grid. Mesh::check_axes() holds them to the grid's number.
Type for_each_axis(Type item);
Type one_or_for_each_axis(const Type& item);
Type point_in_space();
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

/// The variants of a table of models, shapes, sources or monitors. Each row holds its variant as `keys`,
/// beside its reader.
template <class Row>
Keys variants_of(const std::vector<Row>& table) {
  Keys variants;
  for (const Row& row : table) variants.push_back(row.keys);
  return variants;
}

/// The row of a table for a variant's name, which must have passed validation.
template <class Row>
const Row& row_for(const std::vector<Row>& table, const std::string& name) {
  return *std::ranges::find(table, name, [](const Row& row) { return row.keys.name; });
}

}  // namespace stencilsim::schema
