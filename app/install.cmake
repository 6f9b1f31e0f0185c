# What --version says, the man page and the completions, and where all of the program's files are installed.
include(GNUInstallDirs)
set(examples_folder ${CMAKE_INSTALL_DATADIR}/stencilsim/examples)
file(RELATIVE_PATH path_to_examples ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/stencilsim/examples)

set(back_ends cpu)
if(STENCILSIM_WITH_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " and " architectures)
  string(APPEND back_ends ", cuda ${CMAKE_CUDA_COMPILER_VERSION} for ${architectures}")
endif()
if(TARGET MPI::MPI_C)
  string(APPEND back_ends ", mpi")
endif()
if(TARGET Cairo::Cairo)
  string(APPEND back_ends ", cairo")
endif()
set(facts ${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp)
add_custom_target(stencilsim_build_facts BYPRODUCTS ${facts} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${facts} "-DBACK_ENDS=${back_ends}"
          -DPATH_TO_EXAMPLES=${path_to_examples} -P ${PROJECT_SOURCE_DIR}/cmake/build_facts.cmake)
target_sources(stencilsim PRIVATE ${facts})
add_dependencies(stencilsim stencilsim_build_facts)

# For the program as it lies in the build folder.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/configs SYMBOLIC RESULT ignored)

# Libraries from conda or a cluster's modules are then found without their environment.
set_target_properties(stencilsim PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS stencilsim COMPONENT program)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs/ DESTINATION ${examples_folder} COMPONENT program)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md
  ${PROJECT_SOURCE_DIR}/CITATION.cff TYPE DOC COMPONENT program)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC COMPONENT program)

# Has the program print a file, when it is installed.
function(install_printed folder name)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${name})
  list(JOIN ARGN " " words)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:stencilsim>\" ${words} OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT program)
  install(FILES ${file} DESTINATION ${folder} COMPONENT program)
endfunction()
install_printed(${CMAKE_INSTALL_MANDIR}/man1 stencilsim.1 --man)
install_printed(${CMAKE_INSTALL_DATADIR}/bash-completion/completions stencilsim.bash --completion bash)
install_printed(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d stencilsim.fish --completion fish)
