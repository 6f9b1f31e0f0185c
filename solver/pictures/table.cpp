#include "solver/pictures/table.hpp"

#include <fmt/format.h>

#include "solver/output/prefixes.hpp"

namespace stencilsim::pictures {
namespace {

/// A key with more different texts is shown by the number of the run.
constexpr std::size_t most_texts = 64;

}  // namespace

double Variable::of(const TableData::Row& row) const {
  if (ruler.names.empty()) return row.number(column);
  return static_cast<double>(std::ranges::find(ruler.names, row.text(column)) - ruler.names.begin());
}

std::string Variable::describe(const TableData::Row& row) const {
  return fmt::format("{} = {}", ruler.label,
                     ruler.names.empty() ? with_unit(row.number(column), ruler.unit, 5) : row.text(column));
}

void Table::Survey::include(double value, bool begins_run) {
  if (!is_plottable(value)) return;
  spread.include(value);
  varies_in_run = varies_in_run || (!begins_run && value != previous);
  previous = value;
  if (value <= 0) return;
  ++count;
  sum += value;
  sum_of_logarithms += std::log(value);
}

void Table::Survey::include_key(const std::string& text, double value) {
  has_text = has_text || !is_plottable(value);
  if (texts.size() <= most_texts && std::ranges::count(texts, text) == 0) texts.push_back(text);
}

/// Whether a logarithmic axis has the values more nearly balanced around its middle.
bool Table::Survey::is_geometric() const {
  if (spread.low <= 0 || !spread.spans_ratio(8)) return false;
  const double linear = (sum / count - spread.low) / (spread.high - spread.low);
  const double logarithmic =
      (sum_of_logarithms / count - std::log(spread.low)) / std::log(spread.high / spread.low);
  return std::abs(logarithmic - 0.5) < std::abs(linear - 0.5) - 0.01;
}

Table::Table(const TableData& data, std::vector<Quantity> keys)
    : data_(data), keys_(std::move(keys)), surveys_(data.columns().size()) {
  if (surveys_.size() <= keys_.size()) keys_.clear();
  std::optional<std::string> run;
  for_each_row([&](const TableData::Row& row) {
    const bool begins_run = !run || (!keys_.empty() && row.text(0) != *run);
    for (std::size_t i = 0; i < surveys_.size(); ++i) surveys_[i].include(row.number(i), begins_run);
    if (!begins_run) return;
    run = row.text(0);
    for (std::size_t i = 1; i <= keys_.size(); ++i) surveys_[i].include_key(row.text(i), row.number(i));
  });
}

std::optional<Variable> Table::variable(const ChartAxis& axis) const {
  const std::optional<std::size_t> column = find(axis.columns.front());
  if (!column) return std::nullopt;
  return variable_at(*column, {label_of(axis), axis.unit}, axis.logarithmic);
}

std::vector<Variable> Table::keys() const {
  std::vector<Variable> variables;
  for (std::size_t i = 1; i <= keys_.size(); ++i) {
    const Survey& survey = surveys_[i];
    if (survey.has_text && survey.texts.size() > most_texts) return {run()};
    if (survey.texts.size() > 1) variables.push_back(variable_at(i, keys_[i - 1], false));
  }
  return variables;
}

Variable Table::variable_at(std::size_t column, const Quantity& quantity, bool logarithmic) const {
  const Survey& survey = surveys_[column];
  Variable variable{column, survey.spread, {quantity.name, quantity.unit}};
  if (survey.has_text) {
    variable.ruler.names = survey.texts;
    variable.spread = {0, static_cast<double>(survey.texts.size() - 1)};
  } else {
    variable.ruler.logarithmic = logarithmic || survey.is_geometric();
  }
  variable.ruler.cover(variable.spread);
  return variable;
}

}  // namespace stencilsim::pictures
