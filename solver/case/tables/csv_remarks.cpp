#include "solver/case/tables/csv_remarks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/case/text/words.hpp"

namespace stencilsim::csv {
namespace {

using Words = std::vector<std::string_view>;

/// A remark's words. Empty if the line gives a setting's value, such as "rise time (ns): 3".
Words words_of(const Line& remark) {
  constexpr std::size_t longest = 500;
  Words words = split_words(remark.text.substr(0, longest), " \t\n,;:=|()[]\"");
  for (std::string_view& word : words) word = word.substr(0, word.find_last_not_of('.') + 1);
  const bool is_setting =
      words.size() > 1 && number_in(std::string(words.back())) && is_spelt_unit(words.end()[-2]);
  return is_setting ? Words{} : words;
}

bool is_unit_in_prose(std::string_view word, UnitKind kind) {
  return unit_spelt(word, kind) && !is_any_of(lower_case(word), {"as", "am"}) && word != "a";
}

/// Whether a word may stand between a subject and its unit.
bool belongs_to_units(std::string_view word) {
  return is_any_of(lower_case(word), {"unit", "units", "in", "is", "are", "of", "given", "axis", "column"}) ||
         says_no_unit(word) || is_spelt_unit(word);
}

}  // namespace

std::optional<CsvHeading> stated_unit(std::span<const Line> remarks, UnitKind kind,
                                      const std::vector<std::string>& subjects) {
  const auto is_subject = [&](std::string_view word) {
    return std::ranges::count(subjects, lower_case(word)) > 0;
  };
  const auto scale_of = [&](const CsvHeading& heading) {
    return heading.unit(kind).value_or(Unit{}).to_si(1);
  };
  std::optional<CsvHeading> found;
  for (const Line& remark : remarks) {
    const Words words = words_of(remark);
    bool awaits_unit = words.size() == 1 || std::ranges::all_of(words, belongs_to_units);
    for (std::string_view word : words) {
      // A subject and its unit may be one word: "t/ns", "current_mA".
      if (const std::size_t joint = word.find_first_of("/_");
          joint != std::string_view::npos && is_subject(word.substr(0, joint)) && !unit_spelt(word, kind)) {
        awaits_unit = true;
        word.remove_prefix(joint + 1);
      }
      if (!awaits_unit || !(is_unit_in_prose(word, kind) || is_foreign_unit(word, kind))) {
        awaits_unit = is_subject(word) || (awaits_unit && belongs_to_units(word) && word != "1");
        continue;
      }
      const CsvHeading heading(std::string(word), remark.location);
      if (found && scale_of(*found) != scale_of(heading)) {
        throw InputError(
            remark.location,
            fmt::format("both {} and {} are named as a column's unit; put it into that column's heading",
                        in_quotes(found->title()), in_quotes(word)));
      }
      found = heading;
      awaits_unit = false;
    }
  }
  return found;
}

std::vector<CsvHeading> mentioned_units(std::span<const Line> remarks, UnitKind kind) {
  std::vector<CsvHeading> found;
  for (const Line& remark : remarks) {
    bool follows_number = false;
    for (const std::string_view word : words_of(remark)) {
      if (!follows_number && word.size() > 1 && is_unit_in_prose(word, kind))
        found.emplace_back(std::string(word), remark.location);
      follows_number = word.find_first_of("0123456789") == 0;
    }
  }
  return found;
}

}  // namespace stencilsim::csv
