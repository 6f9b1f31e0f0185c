# Compiles the cases of configs/ into a target, so that an installed program can print them.
function(embed_examples target)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME_WLE)
    file(READ ${file} text)
    string(APPEND rows "{\"${name}\", R\"yaml(${text})yaml\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT example_texts.cpp @ONLY CONTENT [[
// Made from configs/ by cmake/examples.cmake.
#include "solver/case/examples.hpp"

std::vector<stencilsim::Example> stencilsim::examples() {
  return {@rows@};
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/example_texts.cpp)
endfunction()
