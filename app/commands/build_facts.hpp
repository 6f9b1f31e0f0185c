// What cmake/build_facts.cmake has noted about this build.
#pragma once

namespace stencilsim::app {

/// The commit's short hash, with "-dirty" if the tree had changes; "unknown" for sources that are not from
/// git.
const char* commit();
/// What the build includes, such as "cpu, cuda 13.0 for 90, mpi, cairo".
const char* back_ends();
/// Where the examples are installed, from the folder of the program.
const char* path_to_examples();

}  // namespace stencilsim::app
