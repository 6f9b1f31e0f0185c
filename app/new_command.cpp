#include "app/console.hpp"
#include "solver/case/examples.hpp"

namespace stencilsim::app {

ExitStatus new_command(const std::optional<std::string>& name) {
  print_answer(name ? std::string(find_example(*name).text) : list_of_examples());
  return ExitStatus::finished;
}

}  // namespace stencilsim::app
