#include "solver/case/examples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "solver/case/text/diagnostics.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim {

std::string Example::summary() const {
  if (!text.starts_with("# ")) return "";
  const std::string joined = replaced(text.substr(2), "\n# ", " ");
  const std::string comment = joined.substr(0, joined.find('\n')) + ' ';
  return comment.substr(0, std::min(comment.find(". "), comment.size() - 1));
}

std::string Example::with_files(const std::function<std::string(const std::string&)>& path_of) const {
  constexpr std::string_view key = " file: ";
  std::string changed(text);
  for (auto at = changed.find(key); at != std::string::npos; at = changed.find(key, at)) {
    at += key.size();
    const std::string file = changed.substr(at, changed.find_first_of(",}\n", at) - at);
    const std::string quoted = "'" + replaced(path_of(file), "'", "''") + "'";
    changed.replace(at, file.size(), quoted);
    at += quoted.size();
  }
  return changed;
}

Example find_example(const std::string& name) {
  const std::string wanted = replaced(lower_case(std::filesystem::path(name).stem().string()), "-", "_");
  std::vector<std::string> names;
  std::vector<std::string> containing;
  for (const Example& example : examples()) {
    if (example.name == wanted) return example;
    names.emplace_back(example.name);
    if (wanted.size() > 2 && example.name.find(wanted) != std::string::npos)
      containing.push_back(in_quotes(example.name));
  }
  if (const auto guess = closest(wanted, names); guess && containing.empty())
    containing = {in_quotes(*guess)};
  throw InputError({}, fmt::format("there is no example {}; {}", in_quotes(name),
                                   containing.empty() ? "'stencilsim new' lists them"
                                                      : "did you mean " + listed(containing) + "?"));
}

std::string list_of_examples() {
  std::size_t width = 0;
  for (const Example& example : examples()) width = std::max(width, example.name.size());
  std::string list;
  for (const Example& example : examples())
    list += fmt::format("{:{}}  {}\n", example.name, width, example.summary());
  return list;
}

}  // namespace stencilsim
