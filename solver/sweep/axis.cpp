#include "solver/sweep/axis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "solver/case/formula/lexer.hpp"

namespace stencilsim::sweep {
namespace {

/// Splits the text at each separator that lies outside brackets and quotes.
std::vector<std::string> split_outside_brackets(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  char quote = 0;
  for (const char c : text) {
    if (c == separator && depth == 0 && quote == 0) {
      parts.emplace_back();
      continue;
    }
    std::string& part = parts.back();
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      // Within a word, a quote is only an apostrophe.
      if (part.empty() || std::string_view(" [{,").find(part.back()) != std::string_view::npos) quote = c;
    } else {
      depth += static_cast<int>(c == '(' || c == '[' || c == '{') -
               static_cast<int>(c == ')' || c == ']' || c == '}');
    }
    part += c;
  }
  return parts;
}

/// A formula may have colons of its own, each after a '?'.
std::vector<std::string> range_parts(const std::string& item) {
  return item.find('?') == std::string::npos ? split_outside_brackets(item, ':') : std::vector{item};
}

/// The unit of a literal such as -2 mm. Empty for any other formula.
std::string unit_of(const std::string& formula) {
  const std::vector<Token> tokens = split_formula(formula);
  const std::size_t sign = tokens[0].text == "-" || tokens[0].text == "+" ? 1 : 0;
  const bool has_unit = tokens.size() == sign + 3 && tokens[sign].kind == Token::Kind::number &&
                        tokens[sign + 1].kind == Token::Kind::word;
  return has_unit ? std::string(tokens[sign + 1].text) : "";
}

/// Drops what rounding has added, so that 0.1 + 0.2 is the 0.3 that the user would write.
std::string tidied(double value, double largest) {
  constexpr int digits = 15;
  if (std::abs(value) <= 1e-14 * largest) return "0";
  const auto lost =
      static_cast<int>(std::floor(std::log10(largest)) - std::floor(std::log10(std::abs(value))));
  const std::string rounded = fmt::format("{:.{}e}", value, std::max(0, digits - 1 - lost));
  std::from_chars(rounded.data(), rounded.data() + rounded.size(), value);
  return fmt::to_string(value);
}

std::string in_flow_style(const Node& node) {
  const auto scalar = [](const std::string& text) {
    const bool is_plain = !text.empty() && text != "-" && !text.starts_with("- ") && text.front() != '*' &&
                          text.find_first_of("[]{},:#&!|>'\"%@`?\\\n") == std::string::npos;
    std::string quoted;
    for (const char c : text)
      quoted += c == '\n' ? "\\n" : std::string(c == '"' || c == '\\' ? 1 : 0, '\\') + c;
    return is_plain ? text : '"' + quoted + '"';
  };
  if (node.kind == Node::Kind::empty) return "";
  if (node.kind == Node::Kind::scalar) return scalar(node.text);
  const bool is_map = node.kind == Node::Kind::map;
  std::vector<std::string> items;
  items.reserve(node.children.size());
  for (const Node& child : node.children)
    items.push_back((is_map ? scalar(child.key) + ": " : "") + in_flow_style(child));
  return fmt::format("{}{}{}", is_map ? '{' : '[', fmt::join(items, ", "), is_map ? '}' : ']');
}

}  // namespace

bool is_swept(const std::string& word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos) return false;
  const std::vector<std::string> items = split_outside_brackets(word.substr(equals + 1), ',');
  return items.size() > 1 || range_parts(items.front()).size() > 1;
}

std::optional<Axis> Axis::from_word(const std::string& word, const Scope& scope) {
  if (!is_swept(word)) return std::nullopt;
  const Location where{std::make_shared<const std::string>("the sweep " + in_quotes(word))};
  const std::size_t equals = word.find('=');
  Axis axis(word.substr(0, equals));
  for (const std::string& item : split_outside_brackets(word.substr(equals + 1), ',')) {
    const std::vector<std::string> parts = range_parts(item);
    const std::size_t first = item.find_first_not_of(' ');
    if (first == std::string::npos) throw InputError(where, "one of its values is empty");
    if (parts.size() == 1) {
      axis.add({item.substr(first, item.find_last_not_of(' ') + 1 - first)}, 1, where);
    } else if (parts.size() == 3) {
      axis.add_range({parts[0], parts[1], parts[2]}, scope, where);
    } else {
      throw InputError(where, "a range is FROM:TO:STEP; quote any other value that has a colon");
    }
  }
  return axis;
}

Axis Axis::from_entry(const Node& entry, const Scope& scope) {
  Axis axis(entry.key);
  const std::string expected = fmt::format(
      "sweep.{} must be a list of values, or {{from, to, step}} or {{from, to, count}}", entry.key);
  if (entry.kind == Node::Kind::list && !entry.children.empty()) {
    for (const Node& item : entry.children) axis.add({in_flow_style(item)}, 1, item.location);
    return axis;
  }
  const auto text_at = [&](const char* key) {
    const Node* node = entry.find(key);
    return node != nullptr && node->kind == Node::Kind::scalar ? std::optional(node->text) : std::nullopt;
  };
  const std::vector<std::string> keys{"from", "to", "step", "count"};
  for (const Node& child : entry.children) {
    if (std::ranges::count(keys, child.key) == 0)
      throw InputError(child.key_location, fmt::format("unknown key {} in sweep.{}{}", in_quotes(child.key),
                                                       entry.key, suggestion(child.key, keys)));
  }
  const std::optional<std::string> from = text_at("from");
  const std::optional<std::string> to = text_at("to");
  if (!from || !to || entry.children.size() != 3 || (!text_at("step") && !text_at("count")))
    throw InputError(entry.location, expected);
  axis.add_range({*from, *to, text_at("step"), text_at("count")}, scope, entry.location);
  return axis;
}

void Axis::add(Stretch stretch, double count, const Location& where) {
  if (!(static_cast<double>(size()) + count <= max_runs))
    throw InputError(where,
                     fmt::format("{} has {:.6g} values; a sweep has at most {} runs", key_, count, max_runs));
  ends_.push_back(size() + static_cast<std::size_t>(count));
  stretches_.push_back(std::move(stretch));
}

void Axis::add_range(const RangeTexts& texts, const Scope& scope, const Location& where) {
  // The values carry the range's unit, so that they are checked, and round, as if they were written out.
  std::string unit;
  std::optional<Dimension> dimension;
  const auto number = [&](const std::string& text) {
    try {
      const auto [formula, measure, doubt] = parse_formula(text, scope);
      if (!std::isfinite(formula())) throw FormulaError("it must be finite");
      if (dimension && measure.conflicts_with(*dimension))
        throw FormulaError("its unit differs in kind from the others");
      if (measure.certainty == Measure::Certainty::written) dimension = measure.dimension;
      if (unit.empty()) unit = unit_of(text);
      return formula();
    } catch (const FormulaError& error) {
      throw InputError(where, fmt::format("the range of {} has {}: {}", key_, in_quotes(text), error.what()));
    }
  };
  const double from = number(texts.from);
  const double to = number(texts.to);
  double count = texts.count ? number(*texts.count) : 1;
  if (count < 1 || std::abs(count - std::round(count)) > 1e-9 * count)
    throw InputError(where, fmt::format("the count of {} must be a whole number from 1 on", key_));
  count = std::round(count);
  const double step = texts.step ? number(*texts.step) : (to - from) / std::max(1.0, count - 1);
  if (texts.step && from != to) {
    const double steps = (to - from) / step;
    if (!(steps > 0) || step == 0)
      throw InputError(where, fmt::format("the step of {} never leads from {} to {}; a range is FROM:TO:STEP",
                                          key_, texts.from, texts.to));
    count = 1 + std::floor(steps + 1e-9 * std::max(1.0, steps));
  }
  const double scale = unit.empty() ? 1 : parse_formula("1 " + unit, scope).formula();
  add({unit.empty() ? "" : ' ' + unit, true, from / scale, step / scale,
       std::max(std::abs(from), std::abs(to)) / scale},
      count, where);
}

std::string Axis::value(std::size_t index) const {
  const auto which = static_cast<std::size_t>(std::ranges::upper_bound(ends_, index) - ends_.begin());
  const Stretch& stretch = stretches_.at(which);
  if (!stretch.is_range) return stretch.text_or_unit;
  const auto steps = static_cast<double>(index - (which == 0 ? 0 : ends_[which - 1]));
  return tidied(stretch.from + steps * stretch.step, stretch.largest) + stretch.text_or_unit;
}

std::vector<std::string> Axis::listed_values() const {
  std::vector<std::string> values;
  for (const Stretch& stretch : stretches_) {
    if (!stretch.is_range) values.push_back(stretch.text_or_unit);
  }
  return values;
}

}  // namespace stencilsim::sweep
