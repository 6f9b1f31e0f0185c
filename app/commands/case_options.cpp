// What the commands that take a case make of their options.
#include "app/commands/commands.hpp"
#include "solver/case/text/text_file.hpp"
#include "solver/models.hpp"
#include "solver/sweep/plan.hpp"

namespace stencilsim::app {

sweep::Plan read_plan(const CaseOptions& options, bool words_may_sweep) {
  return {read_text_file(options.case_file), options.case_file.string(), options.overrides, words_may_sweep,
          models()};
}

FolderChoice folder_choice(const CaseOptions& options) {
  FolderChoice choice{options.folder.empty() ? "out" / options.case_file.stem() : options.folder};
  if (options.force) choice.earlier = Earlier::replace;
  if (options.resume) choice.earlier = Earlier::resume;
  if (const std::optional<FileId> id = FileId::of(options.case_file)) choice.inputs = {*id};
  return choice;
}

}  // namespace stencilsim::app
