#include "solver/case/schema/validator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "solver/case/formula/lexer.hpp"
#include "solver/case/yaml/reader.hpp"

namespace stencilsim {
namespace {

using schema::Key;
using schema::Type;
using Form = Type::Form;
using Presence = Key::Presence;

std::string joined(const std::string& path, std::string_view step) {
  return fmt::format("{}{}{}", path, path.empty() ? "" : ".", step.substr(0, 80));
}

Node::Kind shape_of(const Type& type) {
  if (type.form == Form::list) return Node::Kind::list;
  const bool is_map = type.form == Form::named || type.form == Form::record || type.form == Form::tagged;
  return is_map ? Node::Kind::map : Node::Kind::scalar;
}

std::string describe(const Type& type) {
  std::vector<std::string> parts;
  switch (type.form) {
    case Form::number:
      return type.variables.empty() ? "a number" : "a number or a formula";
    case Form::integer:
      return "a whole number";
    case Form::boolean:
      return "true or false";
    case Form::text:
      return "a single value";
    case Form::file:
      return "the name of a file";
    case Form::choice:
      return listed(names_of(type.keys));
    case Form::list:
      return type.limits.low == type.limits.high ? fmt::format("a list of {}", type.limits.low) : "a list";
    case Form::either:
      for (const Type& part : type.parts) parts.push_back(describe(part));
      return listed(parts);
    default:
      return std::string(type.shorthand.empty() ? "" : "a single value, or ") + "a mapping of keys to values";
  }
}

[[noreturn]] void wrong_shape(const Value& value, const Node& node, const Type& type) {
  if (node.kind == Node::Kind::empty) value.fail("has no value; it must be " + describe(type));
  if (const Node* bare = node.find("")) {
    value.fail(
        fmt::format("is {}, which has no keys to override; replace it as a whole", in_quotes(bare->text)));
  }
  const bool split_formula = node.kind == Node::Kind::map && type.form == Form::number;
  const std::string found = node.kind == Node::Kind::scalar ? ", not " + in_quotes(node.text) : "";
  value.fail(fmt::format("must be {}{}{}", describe(type), found,
                         split_formula ? "; quote a formula that has ': '" : ""));
}

[[noreturn]] void wrong_length(const Value& value, double count, const Type& type) {
  const auto [low, high] = std::pair(type.limits.low, type.limits.high);
  const std::string wanted = low == high           ? fmt::format("{}", low)
                             : std::isfinite(high) ? fmt::format("{} to {}", low, high)
                                                   : fmt::format("at least {}", low);
  const std::string problem = fmt::format("must have {} item(s), not {}", wanted, count);
  if (count < low) value.fail(problem);
  // The grid is not known yet, so the advice has to cover both kinds.
  const bool may_be_3d = count == 3 && !type.advice_in_3d.empty();
  value.fail(fmt::format("{}; {}write decimals with a point, and quote a formula that has a comma", problem,
                         may_be_3d ? type.advice_in_3d + ". On a 2D grid, " : ""));
}

const Key& find_choice(const Value& value, const std::string& word, const schema::Keys& choices) {
  const auto found = std::ranges::find(choices, lower_case(word), &Key::name);
  if (found == choices.end()) {
    value.fail(fmt::format("cannot be {}{}", in_quotes(word), suggestion(word, names_of(choices))));
  }
  return *found;
}

std::string truth_of(const Value& value) {
  const std::string word = lower_case(value.text());
  if (word == "true" || word == "yes" || word == "on") return "true";
  if (word == "false" || word == "no" || word == "off") return "false";
  value.fail("must be true or false, not " + in_quotes(value.text()));
}

void check_limits(const Value& value, double number, const schema::Limits& limits) {
  const std::string shown = fmt::format("{}", number);
  const std::string found =
      shown == value.text() ? shown : fmt::format("{} = {}", in_quotes(value.text()), shown);
  if (std::isnan(number) || (std::isinf(number) && !limits.may_be_infinite))
    value.fail("must be finite, not " + found);
  if (number < limits.low || (limits.low_excluded && number == limits.low)) {
    value.fail(fmt::format("must be {} {}, not {}", limits.low_excluded ? "greater than" : "at least",
                           limits.low, found));
  }
  if (number > limits.high) value.fail(fmt::format("must be at most {}, not {}", limits.high, found));
}

/// Advice for an unknown key that a comma has produced: YAML splits `{a: 6,5}` and `{a: min(x, y)}` at the
/// comma, and takes the rest for a key without a value.
std::optional<std::string> split_at_comma(const Node& entry) {
  if (entry.kind != Node::Kind::empty) return std::nullopt;
  if (entry.key.find_first_of("()") != std::string::npos) return "; quote a formula that has a comma";
  if (entry.key[0] >= '0' && entry.key[0] <= '9') return "; write decimals with a point, not a comma";
  return std::nullopt;
}

bool counts_as_absent(const Node& node, const Key& key) {
  return node.kind == Node::Kind::empty ? key.may_be_empty() : node.is_none() && key.may_be_none();
}

bool has_failed_part(const Value& value) {
  return value.kind() == Value::Kind::failed || std::ranges::any_of(value.items(), has_failed_part);
}

bool uses_name(const Node& node, std::string_view name) {
  return std::ranges::count(names_in(node.text), name) > 0 ||
         std::ranges::any_of(node.children, [&](const Node& child) { return uses_name(child, name); });
}

double values_in(const Node& node) {
  double count = 1;
  for (const Node& child : node.children) count += values_in(child);
  return count;
}

/// A scalar's text or, if that is just the name of a param, the text that defines the param.
std::string text_through_params(const Node& node, const Node* params) {
  const Node* named = &node;
  // The count ends a cycle, which is reported elsewhere.
  for (std::size_t count = 0; params != nullptr && count < params->children.size(); ++count) {
    const Node* next = params->find(named->text);
    if (next == nullptr) break;
    named = next;
  }
  return named->text;
}

/// Reads 4/2 as the pair [4, 2], if the type allows that. A param that is 4/2 is not divided either.
std::optional<Node> pair_at_slash(const Node& node, const Type& type, const Node* params) {
  if (std::ranges::none_of(type.parts, &Type::takes_slash)) return std::nullopt;
  const std::string whole = text_through_params(node, params);
  const std::size_t slash = whole.find('/');
  if (std::ranges::count(whole, '/') != 1) return std::nullopt;
  Node pair{.kind = Node::Kind::list, .location = node.location};
  for (const std::string& text : {whole.substr(0, slash), whole.substr(slash + 1)})
    pair.children.push_back({.kind = Node::Kind::scalar, .location = node.location, .text = text});
  return pair;
}

}  // namespace

Value Validator::validate(const Node& node, const Type& type, const std::string& path) {
  Value value;
  value.is_given_ = true;
  value.key_ = node.key;
  value.path_ = path;
  value.location_ = node.location;
  if (!diagnostics_.attempt([&] { read(value, node, type); })) value.kind_ = Value::Kind::failed;
  return value;
}

void Validator::read(Value& value, const Node& node, const Type& type) {
  if (type.form == Form::anything) {
    value.kind_ = Value::Kind::scalar;
    return;
  }
  if (type.form == Form::either) {
    if (const std::optional<Node> pair = pair_at_slash(node, type, params_)) return read(value, *pair, type);
    const auto part = std::ranges::find(type.parts, node.kind, shape_of);
    if (part == type.parts.end()) wrong_shape(value, node, type);
    return read(value, node, *part);
  }
  if (node.kind == Node::Kind::scalar && !type.shorthand.empty()) {
    Node bare = node;
    bare.key.clear();
    return read(value, {.kind = Node::Kind::map, .location = node.location, .children = {bare}}, type);
  }
  if (node.kind != shape_of(type) || (node.find("") != nullptr && type.shorthand.empty()))
    wrong_shape(value, node, type);
  value.kind_ = Value::Kind::scalar;
  value.text_ = node.text;
  switch (type.form) {
    case Form::number:
    case Form::integer:
      value.content_ = Value::Content::number;
      return read_number(value, type);
    case Form::boolean:
      value.text_ = truth_of(value);
      return;
    case Form::file:
      if (node.text.empty()) wrong_shape(value, node, type);
      value.content_ = Value::Content::file;
      if (const auto held = held_.find(node.text); held != held_.end()) value.held_bytes_ = held->second;
      value.text_ = value.held_bytes_ ? node.text : absolute(folder_ / node.text).string();
      return;
    case Form::choice:
      value.text_ = find_choice(value, node.text, type.keys).name;
      return;
    case Form::list:
    case Form::named:
      return read_items(value, node, type);
    case Form::record:
      return read_record(value, node, type);
    case Form::tagged:
      return read_tagged(value, node, type);
    default:
      return;
  }
}

void Validator::read_number(Value& value, const Type& type) const {
  try {
    auto [formula, measure, doubt] = parse_formula(value.text_, scope_, type.variables, type.names);
    if (!doubt.empty()) value.warn(diagnostics_, doubt);
    if (type.takes_wavelength && measure.dimension == dimension::length) {
      formula = Formula(scope_.vacuum.speed / formula());
    } else if (measure.conflicts_with(type.dimension)) {
      throw FormulaError(fmt::format("its unit makes it {}, where {} is needed", measure.dimension.describe(),
                                     type.dimension.describe()));
    }
    value.formula_ = std::move(formula);
  } catch (const FormulaError& error) {
    if (type.names == Names::as_references) value.fail_at(error.offset, error.what());
    value.fail(fmt::format("is {}: {}", in_quotes(value.text_), error.what()));
  }
  if (!value.formula_.is_constant()) return;
  if (type.form == Form::integer && std::isfinite(value.number())) {
    // Allow for rounding: a count such as 0.56 / 0.01 is meant to be whole.
    const double whole = std::round(value.number());
    if (std::abs(value.number() - whole) > std::min(1e-3, 1e-9 * std::max(1.0, std::abs(whole)))) {
      value.fail(fmt::format("must be a whole number, not {}", value.number()));
    }
    value.formula_ = Formula(whole);
  }
  check_limits(value, value.number(), type.limits);
}

void Validator::read_items(Value& value, const Node& node, const Type& type) {
  const bool is_list = type.form == Form::list;
  const auto count = static_cast<double>(node.children.size());
  if (count < type.limits.low || count > type.limits.high) wrong_length(value, count, type);
  value.kind_ = is_list ? Value::Kind::list : Value::Kind::map;
  for (const Node& item : node.children) {
    const std::string step = is_list ? std::to_string(value.children_.size()) : item.key;
    value.children_.push_back(validate(item, type.parts.front(), joined(value.path_, step)));
  }
}

void Validator::read_tagged(Value& value, const Node& node, const Type& type) {
  const Node* tag = node.find(type.tag);
  if (tag == nullptr && type.default_tag.empty()) {
    for (const Node& entry : node.children) {
      if (!closest(entry.key, {type.tag})) continue;
      throw InputError(entry.key_location, fmt::format("unknown key {}{}", in_quotes(entry.key),
                                                       suggestion(entry.key, {type.tag})));
    }
    value.fail(fmt::format("needs the key '{}'. {}", type.tag, listed(names_of(type.keys))));
  }
  // Copy only the variants' names: a case may have a hundred thousand shapes, and whole variants are slow to
  // copy.
  Key tag_key = schema::with_default(type.tag, {.form = Form::choice}, type.default_tag, "");
  for (const Key& variant : type.keys) tag_key.type.keys.push_back({variant.name});
  Value name = tag == nullptr ? read_key(value, nullptr, tag_key)
                              : validate(*tag, tag_key.type, joined(value.path_, type.tag));
  Type fields = std::ranges::find(type.keys, name.text(), &Key::name)->type;
  fields.keys.insert(fields.keys.begin(),
                     schema::with_default(type.tag, schema::choice({name.text()}), name.text(), ""));
  if (!read_copies(value, node, fields)) read_record(value, node, fields);
}

bool Validator::read_copies(Value& value, const Node& node, const Type& type) {
  constexpr double most_copied_values = 2e6;
  const Node* const repeat = type.repeated_by.empty() ? nullptr : node.find(type.repeated_by);
  if (repeat == nullptr || repeat->is_none()) return false;
  constexpr std::array indices{"i", "j", "k"};
  const Node* const counts = repeat->find("count");
  const int axes = counts != nullptr && counts->children.size() == 3 ? 3 : 2;
  const auto is_free = [&](const char* index) { return !scope_.params.contains(index); };
  if (std::none_of(indices.begin(), indices.begin() + axes,
                   [&](const char* index) { return is_free(index) && uses_name(node, index); }))
    return false;
  const Value lattice = read_key(value, repeat, *std::ranges::find(type.keys, type.repeated_by, &Key::name));
  if (has_failed_part(lattice)) throw AlreadyReported();
  const auto [columns, rows] = lattice["count"].pair();
  const double count = columns * rows * (axes == 3 ? lattice["count"].part(2).number() : 1);
  copied_values_ += count * values_in(node);
  if (copied_values_ > most_copied_values)
    lattice.fail("makes too many copies that differ by their indices; written out, they would hold over two "
                 "million values");

  Scope scope = scope_;
  Validator of_copy(scope, params_, diagnostics_, folder_, held_);
  std::vector<Value> copies;
  for (int number = 0; number < count; ++number) {
    const std::array place{std::fmod(number, columns), std::fmod(std::floor(number / columns), rows),
                           std::floor(number / (columns * rows))};
    std::vector<std::string> words;
    for (int a = 0; a < axes; ++a) {
      if (is_free(indices[a])) scope.params[indices[a]] = {.value = place[a]};
      words.push_back(fmt::format("{}={}", indices[a], place[a]));
    }
    Value& copy = copies.emplace_back(value);
    if (number > 0) copy.path_ += fmt::format("[{}]", fmt::join(words, ","));
    of_copy.read_record(copy, node, type);
    // The next copies would repeat the message.
    if (has_failed_part(copy)) throw AlreadyReported();
  }
  value = copies.front();
  value.members_ = std::move(copies);
  return true;
}

void Validator::read_record(Value& value, const Node& node, const Type& type) {
  value.kind_ = Value::Kind::map;
  const std::vector<std::string> misspelt = report_unknown_keys(value, node, type);
  for (const Key& key : type.keys) {
    const Node* entry = node.find(key.name);
    if (entry == nullptr && std::ranges::count(type.shorthand, key.name) > 0) entry = node.find("");
    Value child;
    const bool is_misspelt = entry == nullptr && std::ranges::count(misspelt, key.name) > 0;
    if (is_misspelt || !diagnostics_.attempt([&] { child = read_members(value, entry, key); })) {
      child.kind_ = Value::Kind::failed;
    }
    child.key_ = key.name;
    value.children_.push_back(std::move(child));
  }
}

/// Records an error for each unknown key, and returns the known keys that were probably meant.
std::vector<std::string> Validator::report_unknown_keys(const Value& value, const Node& node,
                                                        const Type& type) {
  const std::vector<std::string> names = names_of(type.keys);
  std::vector<std::string> meant;
  int reported = 0;
  for (const Node& entry : node.children) {
    if (entry.key.empty() || std::ranges::count(names, entry.key) > 0) continue;
    if (++reported > Diagnostics::max_errors + 1) break;
    const std::optional<std::string> guess = closest(entry.key, names);
    if (guess) meant.push_back(*guess);
    const std::string advice = split_at_comma(entry).value_or(suggestion(entry.key, names));
    diagnostics_.error(
        {entry.key_location, fmt::format("unknown key {}{}{}{}", in_quotes(entry.key),
                                         value.path_.empty() ? "" : " in ", value.path_, advice)});
  }
  return meant;
}

Value Validator::read_members(const Value& parent, const Node* node, const Key& key) {
  const Value* const count = key.type.counted_by.empty() ? nullptr : parent.find(key.type.counted_by);
  if (count == nullptr) return read_key(parent, node, key);
  Scope scope = scope_;
  std::vector<Value> members;
  for (int i = 1; i <= count->integer(); ++i) {
    scope.params["i"] = {.value = 1.0 * i};
    members.push_back(Validator(scope, params_, diagnostics_, folder_, held_).read_key(parent, node, key));
    // The next members would repeat the message.
    if (has_failed_part(members.back())) throw AlreadyReported();
  }
  Value value = members.front();
  value.members_ = std::move(members);
  return value;
}

Value Validator::read_key(const Value& parent, const Node* node, const Key& key) {
  const bool is_shorthand = node != nullptr && node->key.empty();
  const std::string path = is_shorthand ? parent.path_ : joined(parent.path_, key.name);
  if (node != nullptr && !counts_as_absent(*node, key)) return validate(*node, key.type, path);
  if (key.presence == Presence::required)
    parent.fail(fmt::format("needs the key '{}'. {}", key.name, key.help));

  Value value;
  if (!key.default_value.empty()) {
    value = validate(read_yaml_value(key.default_value, parent.location_, diagnostics_), key.type, path);
  }
  value.is_given_ = false;
  value.path_ = path;
  value.location_ = parent.location_;
  return value;
}

}  // namespace stencilsim
