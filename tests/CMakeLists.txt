find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support/devices.cpp)
target_link_libraries(test_support PUBLIC stencilsim::kernels GTest::gmock GTest::gtest_main)

# It links neither HDF5 nor YAML: the library stands alone.
file(GLOB kernel_tests CONFIGURE_DEPENDS kernels/*.cpp)
add_executable(kernel_tests ${kernel_tests})
target_link_libraries(kernel_tests PRIVATE test_support)
if(STENCILSIM_WITH_CUDA)
  target_sources(kernel_tests PRIVATE kernels/wide_rule.cu)
endif()
gtest_discover_tests(kernel_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)
