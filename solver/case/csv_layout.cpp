#include "solver/case/csv_layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "solver/case/words.hpp"

namespace stencilsim::csv {
namespace {

/// How many lines are searched for the table.
constexpr std::size_t longest_preamble = 10'000;

bool is_number(const std::string& cell) { return number_in(cell).has_value(); }

/// Excel's first line `sep=;` names it. Otherwise commas come last, since they may be decimal ones.
std::string possible_separators(std::span<const Line> lines) {
  const std::string first = lines.empty() ? "" : replaced(lower_case(lines[0].text.substr(0, 7)), "\"", "");
  return first.starts_with("sep=") && first.size() > 4 ? first.substr(4, 1) : ";\t| ,";
}

struct FullRow {
  std::size_t index;
  char separator;
};

/// The first line with enough numbers. One that begins with text is more likely a note, such as "range,0,10".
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
      if (is_number(cells[0])) return FullRow{i, separator};
      if (!labelled) labelled = {i, separator};
    }
  }
  return labelled;
}

/// The lines above the first full row.
class Preamble {
 public:
  Preamble(std::span<const Line> lines, FullRow full, const std::vector<CsvColumn>& wanted)
      : lines_(lines.first(full.index)),
        full_row_(lines[full.index]),
        separator_(full.separator),
        wanted_(wanted) {}

  [[nodiscard]] Layout layout() const {
    std::optional<std::size_t> header = last_line(&Preamble::names_a_column);
    const std::optional<std::size_t> last_text = header ? header : last_line(&Preamble::is_text);
    // What has a number below that is a damaged row, and must not pass for a title.
    std::size_t first_row = last_text.value_or(0);
    while (first_row < lines_.size() && is_text(lines_[first_row])) ++first_row;
    if (!header) header = last_line(&Preamble::could_be_header);

    Layout layout{separator_, {}, (first_row < lines_.size() ? lines_[first_row] : full_row_).location.line};
    if (!header) return layout;
    const Line& line = lines_[*header];
    const std::vector<std::string> titles = titles_in(line);
    const bool has_units = *header + 1 < first_row && lines_[*header + 1].is_comment == line.is_comment;
    std::vector<std::string> units = has_units ? titles_in(lines_[*header + 1]) : std::vector<std::string>{};
    units.resize(titles.size());
    for (std::size_t i = 0; i < titles.size(); ++i)
      layout.headings.emplace_back(titles[i], units[i], line.location);
    return layout;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> last_line(bool (Preamble::*test)(const Line&) const) const {
    for (std::size_t i = lines_.size(); i-- > 0;) {
      if ((this->*test)(lines_[i])) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_text(const Line& line) const {
    const std::vector<std::string> cells = line.cells(separator_);
    if (line.is_comment || cells.empty()) return true;
    if (cells[0].find_first_of("0123456789") == 0) return false;
    return separator_ == ' ' && cells.size() != full_row_.cells(' ').size()
               ? !is_number(cells[0])
               : std::ranges::none_of(cells, is_number);
  }

  /// Blanks may also stand within the headings over a table of blanks: "time (ns)  value", "time in ns,
  /// value".
  [[nodiscard]] std::vector<std::string> titles_in(const Line& line) const {
    if (separator_ != ' ') return line.cells(separator_);
    for (const char separator : {'\t', ','}) {
      if (line.cells(separator).size() == full_row_.cells(' ').size()) return line.cells(separator);
    }
    std::vector<std::string> titles;
    bool goes_on = false;
    for (const std::string& word : line.cells(' ')) {
      const bool is_link = word == "/" || word == "in";
      if (!titles.empty() && (goes_on || is_link || word.starts_with('(') || word.starts_with('['))) {
        titles.back() += ' ' + word;
      } else {
        titles.push_back(word);
      }
      goes_on = is_link;
    }
    return titles;
  }

  [[nodiscard]] bool could_be_header(const Line& line) const {
    const std::vector<std::string> titles = titles_in(line);
    if (!is_text(line) || std::ranges::any_of(titles, is_number)) return false;
    return separator_ == ' ' ? titles.size() == full_row_.cells(' ').size() : titles.size() >= wanted_.size();
  }

  [[nodiscard]] bool names_a_column(const Line& line) const {
    const auto is_wanted = [&](const std::string& title) {
      const CsvHeading heading(title, "", {});
      return std::ranges::any_of(wanted_, [&](const CsvColumn& column) {
        return std::ranges::count(column.names, heading.name()) > 0 || heading.has_unit_of(column.dimension);
      });
    };
    return could_be_header(line) && std::ranges::any_of(titles_in(line), is_wanted);
  }

  std::span<const Line> lines_;
  const Line& full_row_;
  char separator_;
  const std::vector<CsvColumn>& wanted_;
};

}  // namespace

Layout find_layout(LineReader lines, const std::vector<CsvColumn>& wanted, const Location& file) {
  std::vector<Line> first_lines;
  for (std::optional<Line> line; first_lines.size() < longest_preamble && (line = lines.next());)
    first_lines.push_back(*line);
  const std::optional<FullRow> full = find_full_row(first_lines, std::ssize(wanted));
  if (full) return Preamble(first_lines, *full, wanted).layout();
  std::vector<std::string> names;
  for (const CsvColumn& column : wanted) names.push_back(column.names.front());
  throw InputError(
      file, fmt::format("found no row of {} numbers ({}), separated by commas, semicolons, tabs or blanks",
                        wanted.size(), fmt::join(names, ", ")));
}

}  // namespace stencilsim::csv
