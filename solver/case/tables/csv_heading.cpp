#include "solver/case/tables/csv_heading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "solver/case/text/words.hpp"

namespace stencilsim {
namespace {

constexpr std::string_view word_breaks = " \t\n_/,:().-";

std::string with_round_brackets(std::string text) {
  text = replaced(replaced(text, "^{-1}", "-1"), "^(-1)", "-1");
  for (const char* open : {"[", "{", "<", "\uFF08", "\uFF3B"}) text = replaced(text, open, "(");
  for (const char* close : {"]", "}", ">", "\uFF09", "\uFF3D"}) text = replaced(text, close, ")");
  return text;
}

/// The longest run of words in a text that names a unit, even one that cannot be converted.
std::string unit_among_words(const std::string& text, UnitKind kind) {
  constexpr std::size_t most_words = 4;
  const std::vector<std::string_view> words = split_words(text, word_breaks);
  for (std::size_t count = std::min(words.size(), most_words); count > 0; --count) {
    for (std::size_t end = words.size(); end >= count; --end) {
      const std::string_view run(words[end - count].begin(), words[end - 1].end());
      const std::string_view rest(run.end(), text.data() + text.size());
      const bool is_last = end == words.size();
      // Unless they come last, single letters and "as" are more likely a symbol or English: "s_time", "time
      // as measured".
      if (!is_last && (run.size() == 1 || lower_case(run) == "as")) continue;
      if (run == "A" && (end == 1 || lower_case(words[0]).starts_with("col"))) continue;
      if (!unit_spelt(run, kind) && !(is_last && is_foreign_unit(run, kind))) continue;
      const bool goes_on =
          rest.starts_with('/') || rest.substr(std::min<std::size_t>(rest.size(), 1)).starts_with("per");
      return std::string(run) + std::string(goes_on ? rest : "");
    }
  }
  return "";
}

/// Puts a blank back between a name and its unit, where a program has joined them: "timens", "currentmA".
std::string with_name_set_off(std::string text) {
  for (const std::string_view name :
       {"time", "wavelength", "energy", "frequency", "current", "voltage", "field"}) {
    if (text.size() > name.size() + 1 && lower_case(text).starts_with(name) &&
        is_spelt_unit(text.substr(name.size())))
      return text.insert(name.size(), " ");
  }
  return text;
}

/// Whether brackets hold an argument and not a unit, as in E(t), or a circuit simulator's V(out) and I(R1).
bool is_argument(const std::string& before, const std::string& inside, UnitKind kind) {
  const bool could_be_unit =
      unit_spelt(inside, kind) || is_foreign_unit(inside, kind) || inside.find('/') != std::string::npos;
  return inside == "t" ||
         (is_any_of(before, {"V", "I", "v", "i"}) && kind == UnitKind::signal && !could_be_unit);
}

/// The text of a cell's unit: what stands in its last brackets, or else the unit among its words.
std::string unit_text_in(const std::string& cell, UnitKind kind) {
  std::string text = with_round_brackets(cell);
  if (const std::size_t open = text.rfind('('); open != std::string::npos) {
    const std::size_t close = std::min(text.find(')', open), text.size());
    const std::string whole = text.substr(open + 1, close - open - 1);
    const std::string inside(trimmed(whole.starts_with("in ") ? whole.substr(3) : whole));
    if (!is_argument(text.substr(0, open), inside, kind) && !says_no_unit(inside)) return inside;
    text.erase(open, close + 1 - open);
  }
  return unit_among_words(with_name_set_off(text), kind);
}

std::string_view examples_of(UnitKind kind) {
  if (kind == UnitKind::time) return "s or ns";
  return kind == UnitKind::spectrum ? "nm, Angstrom, eV, THz or 1/cm" : "mA, V, kV/cm or a.u.";
}

}  // namespace

CsvHeading::CsvHeading(std::string title, Location location, std::string below, bool is_below_a_unit)
    : title_(std::move(title)),
      location_(std::move(location)),
      below_(std::move(below)),
      is_below_a_unit_(is_below_a_unit) {
  constexpr std::size_t longest = 200;
  for (std::string* text : {&title_, &below_}) text->resize(std::min(text->size(), longest));
  const std::string text = with_round_brackets(title_);
  name_ = lower_case(text.substr(0, text.find_first_of(" \t\n_/,:()")));
}

bool CsvHeading::has_unit(UnitKind kind) const {
  const std::string text = unit_text_in(title_, kind);
  if (unit_spelt(text, kind) && lower_case(text) != name_) return true;
  return unit_spelt(unit_text_in(below_, kind), kind).has_value();
}

bool CsvHeading::has_factor() const {
  const std::string text = replaced(lower_case(title_ + ',' + below_), " ", "");
  return contains_any_of(text,
                         {"x10", "*10", "0*", "×", "10^", "/10", "1e-", "1e+", "x1e", "*1e", "/1e", "(1e"});
}

std::optional<Unit> CsvHeading::checked(const std::string& text, UnitKind kind) const {
  if (text.empty()) return std::nullopt;
  const std::optional<Unit> unit = unit_spelt(text, kind);
  if (!unit) {
    fail(fmt::format("has {}, which is not a known unit such as {}; convert the column, or leave that out",
                     in_quotes(text), examples_of(kind)));
  }
  const bool is_all_capitals =
      std::ranges::none_of(title_ + below_, [](char c) { return c >= 'a' && c <= 'z'; });
  if (kind == UnitKind::signal && text[0] == 'M' &&
      (text[1] == 'a' || text[1] == 'v' || (is_all_capitals && (text[1] == 'A' || text[1] == 'V')))) {
    fail(fmt::format("has the unit {}, whose M may be milli or mega; spell the prefix out", in_quotes(text)));
  }
  return unit;
}

std::optional<Unit> CsvHeading::unit(UnitKind kind) const {
  if (has_factor()) fail("has a factor, which is not a known unit; convert the column, and leave that out");
  const bool is_bare = is_below_a_unit_ && with_round_brackets(below_).find('(') == std::string::npos;
  const std::string upper_text = unit_text_in(title_, kind);
  const std::string lower_text = unit_text_in(is_bare ? '(' + below_ + ')' : below_, kind);
  // A title such as "Channel A" or "E (measured)" only looks as if it had a unit, when the real one is below.
  const bool is_title_a_name =
      !lower_text.empty() && (upper_text.size() == 1 || !unit_spelt(upper_text, kind));
  const std::optional<Unit> upper = is_title_a_name ? std::nullopt : checked(upper_text, kind);
  const std::optional<Unit> lower = checked(lower_text, kind);
  if (upper && lower && upper->to_si(1) != lower->to_si(1))
    fail(fmt::format("stands over another unit, {}; keep one of them", in_quotes(below_)));
  return lower ? lower : upper;
}

std::optional<Unit> CsvHeading::unit(UnitKind kind, const Vacuum& vacuum) const {
  if (vacuum.is_si()) return unit(kind);
  for (const std::string& cell : {title_, below_}) {
    const std::optional<Unit> named = unit_spelt(unit_text_in(cell, kind), kind);
    if (named && named->to_si(1) != 1) fail("has a unit, which needs 'units: si'");
  }
  return std::nullopt;
}

void CsvHeading::fail(std::string_view problem) const {
  throw InputError(location_, fmt::format("the heading {} {}", in_quotes(title_), problem));
}

}  // namespace stencilsim
