// The cases of configs/, which the build compiles into the program.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace stencilsim {

struct Example {
  std::string_view name;
  std::string_view text;

  /// The first sentence of its opening comment.
  [[nodiscard]] std::string summary() const;
  /// Its text, with each file that it names replaced by this path.
  [[nodiscard]] std::string with_files(const std::function<std::string(const std::string&)>& path_of) const;
};

/// In the order of their names.
std::vector<Example> examples();

/// The name may be written as a file's. Throws InputError with a suggestion.
Example find_example(const std::string& name);

/// A line on each.
std::string list_of_examples();

}  // namespace stencilsim
