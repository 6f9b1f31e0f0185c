#include "solver/case/schema/json_schema.hpp"

#include <nlohmann/json.hpp>

#include "solver/case/schema/key_wording.hpp"

namespace stencilsim::schema {
namespace {

using Json = nlohmann::ordered_json;

/// YAML's merge key. Some editors do not resolve it, so a mapping that has it may seem to lack required keys.
constexpr const char* merge_key = "<<";

Json schema_of(const Type& type);

Json any_of(const std::vector<Json>& alternatives) { return {{"anyOf", alternatives}}; }
Json of_types(const std::vector<std::string>& types) { return {{"type", types}}; }
Json having(const std::vector<std::string>& keys) { return {{"required", keys}}; }

/// Accepts any of the words. The enum serves completion, and the pattern admits other letter cases.
Json one_of_words(const std::vector<std::string>& words) {
  std::string pattern;
  for (const std::string& word : words) {
    if (!pattern.empty()) pattern += '|';
    for (const char c : word)
      pattern +=
          c >= 'a' && c <= 'z' ? std::string{'[', c, static_cast<char>(c - 'a' + 'A'), ']'} : std::string{c};
  }
  return any_of({Json{{"enum", words}}, Json{{"type", "string"}, {"pattern", "^(" + pattern + ")$"}}});
}

Json choice_schema(const Type& type) { return one_of_words(names_of(type.keys)); }

/// Strings pass too, since they are formulas. Counts are not typed as integers, since they need only be whole
/// within rounding.
Json number_schema(const Limits& limits) {
  Json schema = of_types({"number", "string"});
  if (std::isfinite(limits.low)) schema[limits.low_excluded ? "exclusiveMinimum" : "minimum"] = limits.low;
  if (std::isfinite(limits.high)) schema["maximum"] = limits.high;
  return schema;
}

Json list_schema(const Type& type) {
  Json schema{{"type", "array"}, {"items", schema_of(type.parts.front())}};
  if (type.limits.low > 0) schema["minItems"] = static_cast<int>(type.limits.low);
  if (std::isfinite(type.limits.high)) schema["maxItems"] = static_cast<int>(type.limits.high);
  return schema;
}

Json map_schema(const Json& of_other_keys) {
  return {{"type", "object"},
          {"properties", {{merge_key, of_types({"object", "array"})}}},
          {"additionalProperties", of_other_keys}};
}

void require_keys(Json& schema, const std::vector<std::string>& keys) {
  schema["if"] = having({merge_key});
  schema["else"] = having(keys);
}

Json key_schema(const Key& key) {
  Json schema = schema_of(key.type);
  if (key.may_be_none()) schema = any_of({schema, one_of_words({"none"})});
  if (key.may_be_empty()) schema["anyOf"].push_back(of_types({"null"}));
  schema["description"] = key.help + "\n\n" + what_it_takes(key);
  return schema;
}

Json keys_schema(const Keys& keys) {
  Json schema = map_schema(false);
  std::vector<std::string> needed;
  for (const Key& key : keys) {
    schema["properties"][key.name] = key_schema(key);
    if (key.presence == Key::Presence::required) needed.push_back(key.name);
  }
  if (!needed.empty()) require_keys(schema, needed);
  return schema;
}

Json single_value_schema() { return of_types({"string", "number", "boolean"}); }

Json record_schema(const Type& type) {
  if (type.shorthand.empty()) return keys_schema(type.keys);
  const Key& meant = *std::ranges::find(type.keys, type.shorthand.front(), &Key::name);
  return any_of(
      {keys_schema(type.keys), Json{{"allOf", Json::array({single_value_schema(), key_schema(meant)})}}});
}

Json tagged_schema(const Type& type) {
  Json schema{{"type", "object"}, {"properties", {{type.tag, choice_schema(type)}}}};
  if (type.default_tag.empty()) require_keys(schema, {type.tag});
  for (const Key& variant : type.keys) {
    Json chosen = variant.name == type.default_tag ? Json{{"not", having({merge_key})}} : having({type.tag});
    chosen["properties"][type.tag] = one_of_words({variant.name});
    Json keys = keys_schema(variant.type.keys);
    keys["properties"][type.tag] = {{"description", variant.help}};
    schema["allOf"].push_back({{"if", chosen}, {"then", keys}});
  }
  return schema;
}

Json alternatives_schema(const Type& type) {
  std::vector<Json> alternatives;
  for (const Type& part : type.parts) alternatives.push_back(schema_of(part));
  return any_of(alternatives);
}

Json schema_of(const Type& type) {
  using enum Type::Form;
  switch (type.form) {
    case number:
    case integer:
      return number_schema(type.limits);
    case boolean:
      return any_of({of_types({"boolean"}), one_of_words({"true", "false", "yes", "no", "on", "off"})});
    case text:
    case file:
      return single_value_schema();
    case choice:
      return choice_schema(type);
    case list:
      return list_schema(type);
    case named:
      return map_schema(schema_of(type.parts.front()));
    case record:
      return record_schema(type);
    case tagged:
      return tagged_schema(type);
    case either:
      return alternatives_schema(type);
    case anything:
      return Json::object();
  }
  return {};
}

}  // namespace

std::string json_schema(const Type& table) {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A case for stencilsim"}};
  schema.update(schema_of(table));
  return schema.dump() + '\n';
}

}  // namespace stencilsim::schema
