#pragma once

#include <filesystem>
#include <utility>

#include "solver/case/schema/held_files.hpp"
#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"
#include "solver/case/yaml/node.hpp"

namespace stencilsim {

/// Checks a document against the key table. It records every error, and marks the values that have one.
class Validator {
 public:
  /// `params` is the document's map of that name, or null. Relative paths start at `folder`.
  Validator(const Scope& scope, const Node* params, Diagnostics& diagnostics, std::filesystem::path folder,
            const HeldFiles& held)
      : scope_(scope), params_(params), diagnostics_(diagnostics), folder_(std::move(folder)), held_(held) {}

  Value validate(const Node& node, const schema::Type& type, const std::string& path = "");

 private:
  void read(Value& value, const Node& node, const schema::Type& type);
  void read_number(Value& value, const schema::Type& type) const;
  void read_items(Value& value, const Node& node, const schema::Type& type);
  void read_tagged(Value& value, const Node& node, const schema::Type& type);
  void read_record(Value& value, const Node& node, const schema::Type& type);
  /// Returns false, and reads nothing, if all copies of the record are the same.
  bool read_copies(Value& value, const Node& node, const schema::Type& type);
  std::vector<std::string> report_unknown_keys(const Value& value, const Node& node,
                                               const schema::Type& type);
  Value read_members(const Value& parent, const Node* node, const schema::Key& key);
  Value read_key(const Value& parent, const Node* node, const schema::Key& key);

  const Scope& scope_;
  const Node* params_;
  Diagnostics& diagnostics_;
  std::filesystem::path folder_;
  const HeldFiles& held_;
  /// The values that read_copies() has made so far.
  double copied_values_ = 0;
};

}  // namespace stencilsim
