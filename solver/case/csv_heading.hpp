#pragma once

#include <optional>
#include <string>

#include "solver/case/diagnostics.hpp"
#include "solver/case/units.hpp"

namespace stencilsim {

/// What stands over a column of a CSV file: "time (ns)", "t/ns", "time_ns", "Time in nanoseconds".
class CsvHeading {
 public:
  CsvHeading() = default;
  /// `below` is the cell under it, in a row of units.
  CsvHeading(std::string title, const std::string& below, Location location);

  [[nodiscard]] const std::string& title() const { return title_; }
  /// Its first word, in lower case.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// What stands where a unit would, as it was written.
  [[nodiscard]] const std::string& unit_text() const { return unit_text_; }

  [[nodiscard]] bool has_unit_of(Dimension dimension) const;
  /// Empty if it gives none. Throws if the case has no units, or if something else stands in its brackets.
  [[nodiscard]] std::optional<Unit> unit(Dimension dimension, const Vacuum& vacuum) const;

  /// Throws "the heading 'TITLE' problem" at its line.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  std::string title_;
  Location location_;
  std::string name_;
  std::string unit_text_;
  bool has_brackets_ = false;
};

}  // namespace stencilsim
