#include "app/commands/console.hpp"
#include "solver/case/schema/json_schema.hpp"
#include "solver/case/schema/key_reference.hpp"
#include "solver/models.hpp"

namespace stencilsim::app {

ExitStatus keys_command(const KeysOptions& options) {
  constexpr std::size_t width = 80;
  const schema::Type table = key_table(models());
  print_answer(options.schema ? json_schema(table) : key_reference(table, options.path, width));
  return ExitStatus::finished;
}

}  // namespace stencilsim::app
