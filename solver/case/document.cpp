#include "solver/case/document.hpp"

#include "solver/case/params.hpp"
#include "solver/case/schema/validator.hpp"
#include "solver/case/yaml/overrides.hpp"
#include "solver/case/yaml/reader.hpp"

namespace stencilsim {
namespace {

/// The scope in which formulas are parsed. It depends on `units`, so that key is read before all others. A
/// model without that key has no units.
Scope scope_for(const Node& root, const schema::Type& table) {
  const auto word_at = [&](const std::string& key) {
    const Node* node = root.find(key);
    return node == nullptr ? "" : lower_case(node->text);
  };
  const auto model = std::ranges::find(table.keys, word_at(table.tag), &schema::Key::name);
  if (model != table.keys.end() && std::ranges::count(model->type.keys, "units", &schema::Key::name) == 0) {
    return {.has_units = false, .is_electromagnetic = false};
  }
  return word_at("units") == "normalized" ? Scope{.has_units = false, .vacuum = {}} : Scope{};
}

std::vector<std::string> top_keys(const schema::Type& table) {
  std::vector<std::string> names{table.tag};
  for (const schema::Key& model : table.keys) {
    for (const schema::Key& key : model.type.keys) names.push_back(key.name);
  }
  return names;
}

/// The folder at which a case's relative paths start: the current one if the case comes through a pipe.
std::filesystem::path folder_of(const std::filesystem::path& source) {
  const std::filesystem::path folder = source.parent_path();
  return folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd" ? "" : folder;
}

}  // namespace

Draft read_draft(const std::string& text, const std::string& source, std::span<const std::string> overrides,
                 const schema::Type& table, Diagnostics& diagnostics) {
  Node root = read_yaml(text, source, diagnostics);
  if (root.kind != Node::Kind::map) {
    throw InputError(root.location, "this is not a case: expected keys such as 'model: fdtd'");
  }
  for (const std::string& assignment : overrides) {
    diagnostics.attempt([&] { apply_override(root, assignment, top_keys(table), diagnostics); });
  }
  Scope scope = scope_for(root, table);
  if (const Node* params = root.find("params"); params != nullptr && params->kind == Node::Kind::map) {
    define_params(*params, scope, diagnostics);
  }
  return {std::move(root), std::move(scope)};
}

Value read_document(const std::string& text, const std::string& source,
                    std::span<const std::string> overrides, const schema::Type& table,
                    Diagnostics& diagnostics, const HeldFiles& held) {
  const Draft draft = read_draft(text, source, overrides, table, diagnostics);
  return Validator(draft.scope, draft.root.find("params"), diagnostics, folder_of(source), held)
      .validate(draft.root, table);
}

}  // namespace stencilsim
