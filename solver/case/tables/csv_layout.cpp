#include "solver/case/tables/csv_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "solver/case/text/words.hpp"

namespace stencilsim::csv {
namespace {

/// How many lines are searched for the table.
constexpr std::size_t longest_preamble = 10'000;

bool is_number(const std::string& cell) { return number_in(cell).has_value(); }

/// The separators to try, in order. Excel's first line `sep=;` names the only one. Otherwise the comma comes
/// last, since it may be a decimal comma.
std::string possible_separators(std::span<const Line> lines) {
  const std::string first = lines.empty() ? "" : replaced(lower_case(lines[0].text.substr(0, 7)), "\"", "");
  return first.starts_with("sep=") && first.size() > 4 ? first.substr(4, 1) : ";\t| ,";
}

struct FullRow {
  std::size_t index;
  char separator;
  bool begins_with_text;
};

/// The first line with at least `columns` numbers. One that begins with text is only a fallback, since it is
/// more likely a note, such as "range,0,10".
std::optional<FullRow> find_full_row(std::span<const Line> lines, std::ptrdiff_t columns) {
  const std::string separators = possible_separators(lines);
  std::optional<FullRow> labelled;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].is_comment) continue;
    for (const char separator : separators) {
      std::vector<std::string> cells = lines[i].cells(separator);
      std::erase(cells, "");
      if (std::ranges::count_if(cells, is_number) < columns) continue;
      if (separator == ' ' && !std::all_of(cells.begin(), cells.begin() + columns, is_number)) continue;
      if (is_number(cells[0])) return FullRow{i, separator, false};
      if (!labelled) labelled = {i, separator, true};
    }
  }
  return labelled;
}

/// Splits the header of a blank-separated table, whose headings may hold blanks too: "time (ns)  value", "t /
/// ns  value".
std::vector<std::string> titles_between_blanks(const Line& line) {
  std::vector<std::string> titles;
  bool goes_on = false;
  for (const std::string& word : line.cells(' ')) {
    const bool is_link = word == "/" || word == "in";
    if (!titles.empty() && (goes_on || is_link || word.starts_with('(') || word.starts_with('['))) {
      titles.back() += ' ' + word;
    } else {
      titles.push_back(word);
    }
    const bool is_open = titles.back().find_last_of("([") + 1 > titles.back().find_last_of(")]") + 1;
    goes_on = is_link || is_open;
  }
  return titles;
}

std::vector<std::string> titles_between_gaps(const Line& line) {
  std::vector<std::string> titles;
  const std::string text = replaced(line.text, "  ", "\t");
  for (const std::string_view title : split_words(text, "\t")) titles.emplace_back(trimmed(title));
  std::erase(titles, "");
  return titles;
}

std::ptrdiff_t count_known(const std::vector<std::string>& titles, const Search& search) {
  return std::ranges::count_if(titles, [&](const std::string& title) { return search.knows({title, {}}); });
}

/// Whether every title has a unit of its own, as in "t [ns]  I [mA]", which prose does not.
bool all_have_units(const std::vector<std::string>& titles) {
  return std::ranges::all_of(titles, [](const std::string& title) {
    const CsvHeading heading(title, {});
    return title.find_first_of("([/_") != std::string::npos &&
           (heading.has_unit(UnitKind::time) || heading.has_unit(UnitKind::signal));
  });
}

/// The number and the heading in a line such as "Column 2: I (mA)", if it is one.
std::optional<std::pair<double, CsvHeading>> described_column(const Line& line) {
  const std::size_t mark = line.text.find_first_of(":=");
  if (mark == std::string_view::npos) return std::nullopt;
  const std::string label = lower_case(trimmed(line.text.substr(0, mark)));
  const std::size_t digits = label.find_last_not_of("0123456789") + 1;
  const std::optional<double> number = number_in(label.substr(digits));
  if (!number || !is_any_of(trimmed(std::string_view(label).substr(0, digits)), {"column", "col", "col."}))
    return std::nullopt;
  return std::pair(*number, CsvHeading(std::string(trimmed(line.text.substr(mark + 1))), line.location));
}

/// The headings from lines that each describe a column, counted from 0 or 1. Empty unless all columns have
/// one.
std::vector<CsvHeading> described_columns(std::span<const Line> remarks, std::size_t width) {
  std::map<double, CsvHeading> by_number;
  for (const Line& line : remarks) {
    if (const auto column = described_column(line)) by_number.insert(*column);
  }
  std::vector<CsvHeading> headings;
  if (by_number.size() != width) return headings;
  for (const auto& [number, heading] : by_number) headings.push_back(heading);
  return headings;
}

/// The lines above the first full row.
class Preamble {
 public:
  Preamble(std::span<const Line> lines, FullRow full, const Search& search)
      : lines_(lines.first(full.index)),
        full_row_(lines[full.index]),
        separator_(full.separator),
        width_(full_row_.cells(separator_).size()),
        search_(search),
        known_header_(has_lines_for_header() ? std::nullopt : last_line(&Preamble::names_a_column)) {}

  [[nodiscard]] bool has_known_header() const { return known_header_.has_value(); }

  [[nodiscard]] Layout layout() const {
    const std::optional<std::size_t> last_text =
        known_header_ ? known_header_ : last_line(&Preamble::is_text);
    // Below the last line of text, a line with any number is a damaged row, and must not pass for a title.
    std::size_t first_row = last_text.value_or(0);
    while (first_row < lines_.size() && is_text(lines_[first_row])) ++first_row;

    Layout layout{
        .separator = separator_,
        .first_row_line = (first_row < lines_.size() ? lines_[first_row] : full_row_).location.line};
    for (std::size_t i = 0; i < first_row; ++i) {
      if (i != known_header_) layout.remarks.push_back(lines_[i]);
    }
    if (!known_header_) layout.headings = described_columns(layout.remarks, width_);
    if (const auto header = known_header_ ? known_header_ : unknown_header();
        header && layout.headings.empty())
      layout.headings = headings_in(lines_.first(std::max(first_row, *header + 1)).subspan(*header));
    return layout;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> last_line(bool (Preamble::*test)(const Line&) const) const {
    for (std::size_t i = lines_.size(); i-- > 0;) {
      if ((this->*test)(lines_[i])) return i;
    }
    return std::nullopt;
  }

  /// Whether the preamble ends as an ellipsometer's does: after a free title, one line for the axis's unit
  /// and one for the quantities.
  [[nodiscard]] bool has_lines_for_header() const {
    return lines_.size() > 1 && is_spelt_unit(trimmed(lines_.end()[-2].text)) &&
           titles_in(lines_.back()).size() == 1;
  }

  [[nodiscard]] std::optional<std::size_t> unknown_header() const {
    const std::optional<std::size_t> last = last_line(&Preamble::could_be_header);
    if (!last || has_lines_for_header()) return std::nullopt;
    return *last > 0 && is_row_of_units(lines_[*last]) && could_be_header(lines_[*last - 1]) ? *last - 1
                                                                                             : *last;
  }

  [[nodiscard]] bool is_row_of_units(const Line& line) const {
    return std::ranges::all_of(titles_in(line), [](std::string cell) {
      std::erase_if(cell, [](char c) { return std::string_view("()[]").find(c) != std::string_view::npos; });
      return is_spelt_unit(cell) || says_no_unit(cell);
    });
  }

  [[nodiscard]] bool is_text(const Line& line) const {
    const std::vector<std::string> cells = line.cells(separator_);
    // A Rigol oscilloscope has numbers in its row of units, which begins with this word.
    if (line.is_comment || cells.empty() || cells[0] == "Sequence") return true;
    if (cells[0].find_first_of("0123456789") == 0 && !is_spelt_unit(cells[0])) return false;
    return separator_ == ' ' && cells.size() != width_ ? !is_number(cells[0])
                                                       : std::ranges::none_of(cells, is_number);
  }

  /// Splits a line into headings, which need not be separated as the rows are. Other separators are tried
  /// with care, so that prose does not pass for a header.
  [[nodiscard]] std::vector<std::string> titles_in(const Line& line) const {
    std::vector<std::string> own = separator_ == ' ' ? titles_between_blanks(line) : line.cells(separator_);
    if (separator_ != ' ' && own.size() > 1) return own;
    for (const std::vector<std::string>& titles : {line.cells('\t'), line.cells(','), line.cells(';'),
                                                   titles_between_gaps(line), titles_between_blanks(line)}) {
      if (titles.size() != width_) continue;
      if (separator_ == ' ' || count_known(titles, search_) > (all_have_units(titles) ? 0 : 1)) return titles;
    }
    return own;
  }

  /// The columns' headings. `lines` run from the header down to the first row, and may hold a row of units.
  [[nodiscard]] std::vector<CsvHeading> headings_in(std::span<const Line> lines) const {
    const std::vector<std::string> titles = titles_in(lines[0]);
    std::vector<std::string> below;
    if (lines.size() > 1 && lines[1].is_comment == lines[0].is_comment) below = titles_in(lines[1]);
    // In a blank-separated row of units, "(ns) (mA)" is two cells, not one title.
    if (separator_ == ' ' && !below.empty() && lines[1].cells(' ').size() == width_)
      below = lines[1].cells(' ');
    const bool has_units = std::ranges::any_of(below, is_spelt_unit);
    below.resize(titles.size());
    std::vector<CsvHeading> headings;
    for (std::size_t i = 0; i < titles.size(); ++i)
      headings.emplace_back(titles[i], lines[0].location, below[i], has_units);
    return headings;
  }

  [[nodiscard]] bool could_be_header(const Line& line) const {
    const std::vector<std::string> titles = titles_in(line);
    if (!is_text(line) || std::ranges::any_of(titles, is_number) || described_column(line)) return false;
    return separator_ == ' ' ? titles.size() == width_
                             : titles.size() >= std::min<std::size_t>(width_, search_.columns);
  }

  [[nodiscard]] bool names_a_column(const Line& line) const {
    return could_be_header(line) && count_known(titles_in(line), search_) > 0 && !is_row_of_units(line);
  }

  std::span<const Line> lines_;
  const Line& full_row_;
  char separator_;
  std::size_t width_;
  const Search& search_;
  std::optional<std::size_t> known_header_;
};

}  // namespace

Layout find_layout(LineReader lines, const Search& search) {
  std::vector<Line> first_lines;
  for (std::optional<Line> line; first_lines.size() < longest_preamble && (line = lines.next());)
    first_lines.push_back(*line);
  const std::optional<FullRow> narrow = find_full_row(first_lines, 2);
  if (!narrow) {
    throw InputError(
        {lines.place().source},
        fmt::format("found no row of numbers ({}), separated by commas, semicolons, tabs or blanks",
                    search.contents));
  }
  const Preamble preamble(first_lines, *narrow, search);
  const std::optional<FullRow> wide =
      preamble.has_known_header() ? std::nullopt : find_full_row(first_lines, search.columns);
  if (!wide || (wide->begins_with_text && !narrow->begins_with_text)) return preamble.layout();
  return Preamble(first_lines, *wide, search).layout();
}

bool is_further_header(const Line& line, char separator, const Search& search) {
  const std::vector<std::string> titles =
      separator == ' ' ? titles_between_blanks(line) : line.cells(separator);
  if (titles.size() < 2 || std::ranges::any_of(titles, is_number)) return false;
  return count_known(titles, search) >= (line.is_comment ? std::ssize(titles) : 2);
}

}  // namespace stencilsim::csv
