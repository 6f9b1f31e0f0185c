#include "solver/case/csv_heading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "solver/case/words.hpp"

namespace stencilsim {
namespace {

constexpr std::string_view word_breaks = " \t\n_/,:()";

std::string with_round_brackets(std::string text) {
  for (const char* open : {"[", "{", "<", "\uFF08", "\uFF3B"}) text = replaced(text, open, "(");
  for (const char* close : {"]", "}", ">", "\uFF09", "\uFF3D"}) text = replaced(text, close, ")");
  return text;
}

/// Headings are not held to the letter case and the symbols of SI.
std::optional<Unit> unit_spelt(const std::string& text, Dimension dimension) {
  // The last is the micro sign as Excel saves it on Windows.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 16> spellings{{{"seconds", "s"},
                                                                                     {"second", "s"},
                                                                                     {"sec", "s"},
                                                                                     {"meters", "m"},
                                                                                     {"meter", "m"},
                                                                                     {"metres", "m"},
                                                                                     {"metre", "m"},
                                                                                     {"microns", "um"},
                                                                                     {"micron", "um"},
                                                                                     {"femto", "f"},
                                                                                     {"pico", "p"},
                                                                                     {"nano", "n"},
                                                                                     {"micro", "u"},
                                                                                     {"milli", "m"},
                                                                                     {"\u00B5", "u"},
                                                                                     {"\xB5", "u"}}};
  std::string symbol = lower_case(text);
  for (const auto& [word, letters] : spellings) symbol = replaced(symbol, word, letters);
  for (const std::string& candidate : {symbol, text}) {
    if (const std::optional<Unit> unit = find_unit(candidate); unit && unit->dimension == dimension)
      return unit;
  }
  return std::nullopt;
}

}  // namespace

CsvHeading::CsvHeading(std::string title, const std::string& below, Location location)
    : title_(std::move(title)), location_(std::move(location)) {
  std::string text = with_round_brackets(title_);
  name_ = lower_case(text.substr(0, text.find_first_of(word_breaks)));
  // A dash or a rule under a heading is no unit.
  if (below.find_first_not_of("-=") != std::string::npos) text += ' ' + with_round_brackets(below);
  const std::size_t open = text.rfind('(');
  has_brackets_ = open != std::string::npos;
  if (has_brackets_) text = text.substr(open + 1, text.find(')', open) - open - 1);
  text.erase(text.find_last_not_of(word_breaks) + 1);
  text.erase(0, text.find_first_not_of(' '));
  unit_text_ = has_brackets_ ? replaced(text, "in ", "") : text.substr(text.find_last_of(word_breaks) + 1);
}

bool CsvHeading::has_unit_of(Dimension dimension) const {
  return lower_case(unit_text_) != name_ && unit_spelt(unit_text_, dimension);
}

std::optional<Unit> CsvHeading::unit(Dimension dimension, const Vacuum& vacuum) const {
  const std::optional<Unit> unit = unit_spelt(unit_text_, dimension);
  if (vacuum.speed == 1) {
    if (unit && unit->power_of_ten != 0) fail("has a unit, which needs 'units: si'");
    return std::nullopt;
  }
  if (!unit && has_brackets_ && !unit_text_.empty() && unit_text_ != "-" && unit_text_ != "1") {
    fail(fmt::format("has {}, which is not a known unit of {}; convert the column, or leave that out",
                     in_quotes(unit_text_), dimension.describe()));
  }
  return unit;
}

void CsvHeading::fail(std::string_view problem) const {
  throw InputError(location_, fmt::format("the heading {} {}", in_quotes(title_), problem));
}

}  // namespace stencilsim
