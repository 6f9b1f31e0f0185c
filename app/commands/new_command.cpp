#include <optional>

#include "app/commands/build_facts.hpp"
#include "app/commands/console.hpp"
#include "solver/case/examples.hpp"

namespace stencilsim::app {
namespace {

namespace fs = std::filesystem;

/// Finds an example's data file where it is installed, or linked in the build folder.
std::optional<fs::path> find_data_file(const std::string& name) {
  std::error_code failure;
  const fs::path programs = fs::read_symlink("/proc/self/exe", failure).parent_path();
  for (const char* folder : {path_to_examples(), "configs"}) {
    if (fs::path file = canonical(programs / folder / name, failure); !failure) return file;
  }
  return std::nullopt;
}

/// The example's text with absolute paths to its data files, so that it runs from any folder.
std::string with_whole_paths(const Example& example) {
  return example.with_files([](const std::string& name) {
    const std::optional<fs::path> file = find_data_file(name);
    if (!file)
      Console(false).note(name +
                          " is not installed with this program; copy it from configs/ to beside the case");
    return file.value_or(name).string();
  });
}

}  // namespace

ExitStatus new_command(const std::optional<std::string>& name) {
  print_answer(name ? with_whole_paths(find_example(*name)) : list_of_examples());
  return ExitStatus::finished;
}

}  // namespace stencilsim::app
