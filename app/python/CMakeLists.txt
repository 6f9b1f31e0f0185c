# The Python package. In a build folder it lies in python/, ready for PYTHONPATH.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  report_missing("The headers of Python 3.10 or later" python3-dev python)
endif()
set(STENCILSIM_PACKAGE_PYTHON ${Python_EXECUTABLE} CACHE INTERNAL "The interpreter that the package is built for")
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "stencilsim: the Python package needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

nanobind_add_module(stencilsim_python NB_SUPPRESS_WARNINGS
  module.cpp interrupts.cpp job.cpp ../process/devices.cpp ../process/progress_words.cpp)
target_link_libraries(stencilsim_python PRIVATE stencilsim_solver)
# The solver's symbols stay private, as does the CUDA runtime's, of which the process may have another.
target_link_options(stencilsim_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/stencilsim)
set_target_properties(stencilsim_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH_USE_LINK_PATH ON UNITY_BUILD ${STENCILSIM_UNITY})
# The linter is for this project's code.
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF COMPILE_OPTIONS "-w;-fno-strict-aliasing")

file(MAKE_DIRECTORY ${package})
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/stencilsim CONFIGURE_DEPENDS stencilsim/*.*)
foreach(name IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/stencilsim/${name} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

if(SKBUILD)
  install(TARGETS stencilsim_python DESTINATION stencilsim COMPONENT python)
  install(TARGETS stencilsim DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs/ DESTINATION ${SKBUILD_DATA_DIR}/${examples_folder} COMPONENT python)
endif()
