#include "solver/case/schema/value.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "solver/case/text/text_file.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim {
namespace {

template <class Values>
auto& entry(Values& entries, std::string_view key) {
  const auto found = std::ranges::find(entries, key, &Value::key);
  if (found == entries.end()) throw std::logic_error(fmt::format("the key '{}' is not in the table", key));
  return *found;
}

void emit(YAML::Emitter& out, const Value& value, int level) {
  if (value.kind() == Value::Kind::scalar) {
    // yaml-cpp's emitter leaves some formulas unquoted that its own parser then splits.
    if (value.text().find_first_of("?:,") != std::string::npos) out << YAML::DoubleQuoted;
    out << value.text();
    return;
  }
  const bool is_map = value.kind() == Value::Kind::map;
  const auto is_a_map = [](const Value& item) { return item.kind() == Value::Kind::map; };
  if (level > 1 || (level == 1 && std::ranges::none_of(value.items(), is_a_map))) out << YAML::Flow;
  out << (is_map ? YAML::BeginMap : YAML::BeginSeq);
  for (const Value& item : value.items()) {
    if (!item) continue;
    if (is_map) out << YAML::Key << item.key() << YAML::Value;
    emit(out, item, level + 1);
  }
  out << (is_map ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

std::string Value::file_text() const {
  return held_bytes() != nullptr ? *held_bytes() : read_text_file(text());
}

const Value& Value::operator[](std::string_view key) const { return entry(checked().children_, key); }

Value& Value::operator[](std::string_view key) {
  if (kind_ == Kind::failed) throw AlreadyReported();
  return entry(children_, key);
}

const Value* Value::find(std::string_view key) const {
  const auto found = std::ranges::find(items(), key, &Value::key);
  return found != items().end() && *found ? &*found : nullptr;
}

const Value* Value::one_of(std::initializer_list<std::string_view> keys) const {
  const Value* found = nullptr;
  for (const std::string_view key : keys) {
    const Value& candidate = (*this)[key];
    if (!candidate) continue;
    if (found != nullptr)
      candidate.fail(fmt::format("cannot stand beside '{}'; keep one of them", found->key()));
    found = &candidate;
  }
  return found;
}

void Value::fail(std::string_view problem) const {
  throw InputError(location_, fmt::format("{} {}", path_.empty() ? "the case" : path_, problem));
}

void Value::fail_at(std::size_t offset, std::string_view problem) const {
  throw InputError(location_.within(text_, offset),
                   fmt::format("{} is {}: {}", path_, in_quotes(text_), problem));
}

void Value::warn(Diagnostics& diagnostics, std::string_view problem) const {
  diagnostics.warn(location_, fmt::format("{} {}", path_, problem));
}

std::string Value::warning(std::string_view problem) const {
  return warning_at(location_, fmt::format("{} {}", path_, problem));
}

void Value::assume(std::string_view key, std::string text) {
  Value& value = (*this)[key];
  value.kind_ = Kind::scalar;
  value.text_ = std::move(text);
}

void Value::assume_list(std::string_view key, const std::vector<std::string>& texts) {
  Value& list = (*this)[key];
  Value item = list;
  item.kind_ = Kind::scalar;
  list.kind_ = Kind::list;
  for (const std::string& text : texts) list.children_.emplace_back(item).text_ = text;
}

std::string to_yaml(const Value& root) {
  YAML::Emitter out;
  emit(out, root, 0);
  return std::string(out.c_str()) + '\n';
}

}  // namespace stencilsim
