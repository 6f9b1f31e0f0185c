// Compares cases by what they mean, so that another spelling of a number is no difference.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "solver/case/schema/value.hpp"

namespace stencilsim {

struct Difference {
  std::string path;
  std::string before;
  std::string now;
};

/// The first difference between two cases, skipping values for which `is_ignored` holds. File names are not
/// compared.
std::optional<Difference> first_difference(const Value& before, const Value& now,
                                           const std::function<bool(const Value&)>& is_ignored = {});

/// Calls visit(value) for each file that a case names.
void for_each_file(const Value& root, const std::function<void(const Value&)>& visit);

}  // namespace stencilsim
