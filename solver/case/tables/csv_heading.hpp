#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/case/tables/spelt_units.hpp"
#include "solver/case/text/diagnostics.hpp"

namespace stencilsim {

/// What stands over a column of a CSV file: "time (ns)", "t/ns", "time_ns", "Time in nanoseconds".
class CsvHeading {
 public:
  CsvHeading() = default;
  /// `below` is the cell under it. In a row of units, that has to be one.
  CsvHeading(std::string title, Location location, std::string below = "", bool is_below_a_unit = false);

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] const std::string& below() const { return below_; }
  [[nodiscard]] const Location& location() const { return location_; }
  /// Its first word, in lower case.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Whether its title names such a unit, beside something else.
  [[nodiscard]] bool has_unit(UnitKind kind) const;
  /// Whether it speaks of a factor, such as "x 1e-3", which may have been applied or be meant to be.
  [[nodiscard]] bool has_factor() const;
  /// Empty if it gives none. Throws if it gives another, or a doubtful one.
  [[nodiscard]] std::optional<Unit> unit(UnitKind kind) const;
  /// The same for a time or a spectrum. Without `units: si` they are the case's own, and must not be scaled.
  [[nodiscard]] std::optional<Unit> unit(UnitKind kind, const Vacuum& vacuum) const;

  /// Throws "the heading 'TITLE' problem" at its line.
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
