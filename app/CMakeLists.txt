require_package(CLI11 libcli11-dev cli11)

file(GLOB sources CONFIGURE_DEPENDS main.cpp command_line/*.cpp commands/*.cpp process/*.cpp)
add_executable(stencilsim ${sources})
target_link_libraries(stencilsim PRIVATE stencilsim_solver CLI11::CLI11)
target_compile_options(stencilsim PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(stencilsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(mpi/mpi.cmake)
if(TARGET MPI::MPI_C)
  target_sources(stencilsim PRIVATE mpi/mpi_launch.cpp)
  target_link_libraries(stencilsim PRIVATE MPI::MPI_C)
  # Only the C interface is linked.
  target_compile_definitions(stencilsim PRIVATE STENCILSIM_WITH_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
else()
  message(STATUS "stencilsim: building without MPI")
endif()

include(install.cmake)
if(STENCILSIM_PYTHON_PACKAGE)
  add_subdirectory(python)
endif()

# One unit, but for the generated file that changes with every commit.
set_target_properties(stencilsim PROPERTIES UNITY_BUILD ${STENCILSIM_UNITY} UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(${facts} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
