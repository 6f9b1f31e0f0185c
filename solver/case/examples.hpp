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

  /// The first sentence of the example's opening comment.
  [[nodiscard]] std::string summary() const;
  /// The example's text, with each file name replaced by path_of(name).
  [[nodiscard]] std::string with_files(const std::function<std::string(const std::string&)>& path_of) const;
};

/// All examples, sorted by name.
std::vector<Example> examples();

/// Finds an example by its name or its file name. Throws InputError with a suggestion.
Example find_example(const std::string& name);

/// A line for each example, with its name and summary.
std::string list_of_examples();

}  // namespace stencilsim
