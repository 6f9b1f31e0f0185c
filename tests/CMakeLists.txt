find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support/devices.cpp support/scratch.cpp)
target_link_libraries(test_support PUBLIC stencilsim::kernels GTest::gmock GTest::gtest_main)

# It links neither HDF5 nor YAML: the library stands alone.
file(GLOB kernel_tests CONFIGURE_DEPENDS kernels/*.cpp)
add_executable(kernel_tests ${kernel_tests})
target_link_libraries(kernel_tests PRIVATE test_support)
if(STENCILSIM_WITH_CUDA)
  target_sources(kernel_tests PRIVATE kernels/wide_rule.cu)
endif()
gtest_discover_tests(kernel_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)

find_package(HDF5 REQUIRED COMPONENTS C HL)
find_package(PNG REQUIRED)
add_library(case_runner STATIC support/case_runner.cpp)
target_link_libraries(case_runner PUBLIC test_support stencilsim_solver hdf5::hdf5_hl hdf5::hdf5)
target_compile_definitions(case_runner PUBLIC STENCILSIM_CONFIGS="${PROJECT_SOURCE_DIR}/configs")

file(GLOB_RECURSE solver_tests CONFIGURE_DEPENDS solver/*.cpp app/*.cpp)
add_executable(solver_tests ${solver_tests})
target_link_libraries(solver_tests PRIVATE case_runner PNG::PNG)
target_compile_definitions(solver_tests PRIVATE STENCILSIM_PROGRAM="$<TARGET_FILE:stencilsim>")
add_dependencies(solver_tests stencilsim)
compile_by_folder(solver_tests)
gtest_discover_tests(solver_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)

add_executable(validation validation.cpp)
target_link_libraries(validation PRIVATE case_runner)

# Their time goes into the library, and optimising them would only slow the build.
foreach(target case_runner solver_tests validation)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
