#pragma once

#include <optional>
#include <string>

#include "solver/case/tables/spelt_units.hpp"
#include "solver/case/text/diagnostics.hpp"

namespace stencilsim {

/// The heading of a column in a CSV file, such as "time (ns)", "t/ns", "time_ns" or "Time in nanoseconds".
class CsvHeading {
 public:
  CsvHeading() = default;
  /// `below` is the cell under the title. With `is_below_a_unit`, that cell lies in a row of units and must
  /// be a unit itself.
  CsvHeading(std::string title, Location location, std::string below = "", bool is_below_a_unit = false);

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] const std::string& below() const { return below_; }
  [[nodiscard]] const Location& location() const { return location_; }
  /// The title's first word, in lower case.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Whether a unit of this kind stands in the title, beside a name, or in the cell below.
  [[nodiscard]] bool has_unit(UnitKind kind) const;
  /// Whether the heading has a factor such as "x 1e-3". That is ambiguous: it may or may not have been
  /// applied.
  [[nodiscard]] bool has_factor() const;
  /// The column's unit, if the heading gives one. Throws if that is unknown, of another kind, or ambiguous.
  [[nodiscard]] std::optional<Unit> unit(UnitKind kind) const;
  /// Like unit(kind), for a time or a spectrum. In normalized units the numbers are taken as they are, and a
  /// unit that would scale them is an error.
  [[nodiscard]] std::optional<Unit> unit(UnitKind kind, const Vacuum& vacuum) const;

  /// Throws the InputError "the heading 'TITLE' problem", at the heading's line.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  [[nodiscard]] std::optional<Unit> checked(const std::string& text, UnitKind kind) const;

  std::string title_;
  Location location_;
  std::string below_;
  bool is_below_a_unit_ = false;
  std::string name_;
};

}  // namespace stencilsim
