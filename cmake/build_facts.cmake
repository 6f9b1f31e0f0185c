# A script that each build runs: it writes OUTPUT, the source behind app/commands/build_facts.hpp, if that has changed.
# git archive fills in the commit here.
set(commit "$Format:%h$")
if(commit MATCHES "Format" AND EXISTS ${SOURCE_DIR}/.git)
  execute_process(COMMAND git describe --always --dirty --exclude=* WORKING_DIRECTORY ${SOURCE_DIR}
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit MATCHES "^[0-9a-f]")
  set(commit unknown)
endif()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
// Made by cmake/build_facts.cmake.
#include "app/commands/build_facts.hpp"

const char* stencilsim::app::commit() { return "@commit@"; }
const char* stencilsim::app::back_ends() { return "@BACK_ENDS@"; }
const char* stencilsim::app::path_to_examples() { return "@PATH_TO_EXAMPLES@"; }
]])
