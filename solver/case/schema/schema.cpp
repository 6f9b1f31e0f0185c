#include "solver/case/schema/schema.hpp"

#include <utility>

namespace stencilsim::schema {

using Form = Type::Form;
using Presence = Key::Presence;

bool Key::may_be_none() const {
  // An optional text, such as a monitor's name, may really be the word "none".
  const bool is_a_name = presence == Presence::optional && type.form == Form::text;
  return presence != Presence::required && default_value.empty() && !is_a_name;
}

bool Key::may_be_empty() const {
  return may_be_none() && (type.form == Form::list || type.form == Form::named) && type.limits.low <= 0;
}

Keys operator+(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<std::string> names_of(const Keys& keys) {
  std::vector<std::string> names;
  names.reserve(keys.size());
  for (const Key& key : keys) names.push_back(key.name);
  return names;
}

Type number(Dimension dimension, Limits limits) {
  return {.form = Form::number, .dimension = dimension, .limits = limits};
}

Type frequency_or_wavelength(Limits limits) {
  return {
      .form = Form::number, .dimension = dimension::frequency, .limits = limits, .takes_wavelength = true};
}

Type formula(std::vector<Variable> variables, Limits limits) {
  return {.form = Form::number, .limits = limits, .variables = std::move(variables)};
}

Type formula_of_position(Limits limits) {
  return formula({{"x", dimension::length}, {"y", dimension::length}}, limits);
}

Type formula_in_space() {
  return formula({{"x", dimension::length}, {"y", dimension::length}, {"z", dimension::length, true}});
}

Type open_formula(Limits limits) {
  return {.form = Form::number,
          .limits = limits,
          .variables = {{"x", {}}, {"y", {}}, {"t", {}}},
          .names = Names::as_references};
}

Type integer(double low, double high) { return {.form = Form::integer, .limits = {low, high}}; }
Type boolean() { return {.form = Form::boolean}; }
Type text() { return {.form = Form::text}; }
Type file() { return {.form = Form::file}; }

Type choice(const std::vector<std::string>& names) {
  Type type{.form = Form::choice};
  for (const std::string& name : names) type.keys.push_back({name});
  return type;
}

Type list(Type item, double shortest, double longest) {
  return {.form = Form::list, .limits = {shortest, longest}, .parts = {std::move(item)}};
}

Type pair(Type item) { return list(std::move(item), 2, 2); }
Type one_or_pair(const Type& item) { return either({item, pair(item)}); }
Type point() { return pair(number(dimension::length)); }
Type for_each_axis(Type item) { return list(std::move(item), 2, 3); }

Type one_or_for_each_axis(const Type& item) { return either({item, for_each_axis(item)}); }

Type point_in_space() { return for_each_axis(number(dimension::length)); }

Type named(Type item) { return {.form = Form::named, .parts = {std::move(item)}}; }

Type record(Keys keys, std::vector<std::string> shorthand) {
  return {.form = Form::record, .keys = std::move(keys), .shorthand = std::move(shorthand)};
}

Type tagged(std::string tag, Keys variants, std::string default_tag) {
  return {.form = Form::tagged,
          .keys = std::move(variants),
          .tag = std::move(tag),
          .default_tag = std::move(default_tag)};
}

Type either(std::vector<Type> parts) { return {.form = Form::either, .parts = std::move(parts)}; }
Type or_none(Type type) { return either({choice({"none"}), std::move(type)}); }

Key required(std::string name, Type type, std::string help) {
  return {std::move(name), std::move(type), Presence::required, "", std::move(help)};
}

Key optional(std::string name, Type type, std::string help) {
  return with_default(std::move(name), std::move(type), "", std::move(help));
}

Key with_default(std::string name, Type type, std::string default_value, std::string help) {
  return {std::move(name), std::move(type), Presence::optional, std::move(default_value), std::move(help)};
}

Key variant(std::string name, Keys keys, std::string help) {
  return optional(std::move(name), record(std::move(keys)), std::move(help));
}

}  // namespace stencilsim::schema
