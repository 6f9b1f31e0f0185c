file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(library_tests ${sources} formulas.cu)
target_link_libraries(library_tests PRIVATE test_support)
add_dependencies(library_tests stencilsim_examples)
compile_by_folder(library_tests)
# Their time goes into the library, and optimising them would only slow the build.
target_compile_options(library_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
if(NOT STENCILSIM_WITH_CUDA)
  set_source_files_properties(formulas.cu PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -O1)
endif()
gtest_discover_tests(library_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)

add_test(NAME LibraryExample.coalescing COMMAND coalescing)
foreach(example acoustic_wave derivatives projection projection_3d weno_advection)
  foreach(device cpu cuda)
    add_test(NAME LibraryExample.${example}/${device} COMMAND ${example} ${device})
    set_tests_properties(LibraryExample.${example}/${device} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

add_test(NAME Build.FallsBackToTheCpuIfNvccRefusesTheCompiler COMMAND ${CMAKE_COMMAND} --fresh
  -S ${PROJECT_SOURCE_DIR} -B ${CMAKE_CURRENT_BINARY_DIR}/refused -G ${CMAKE_GENERATOR} -DSTENCILSIM_LIBRARY_ONLY=ON
  -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CUDA_COMPILER=${CMAKE_CURRENT_SOURCE_DIR}/old_nvcc.sh)
set_tests_properties(Build.FallsBackToTheCpuIfNvccRefusesTheCompiler PROPERTIES
  PASS_REGULAR_EXPRESSION "unsupported GNU version.*Generating done")

if(STENCILSIM_SANITIZE OR NOT STENCILSIM_INSTALL)
  return()
endif()
set(ways installed)
find_package(Git QUIET)
if(Git_FOUND)
  list(APPEND ways fetched)
endif()
if(STENCILSIM_WITH_CUDA)
  list(APPEND ways installed_nvcc)
endif()
foreach(way IN LISTS ways)
  add_test(NAME LibraryPackage.${way} COMMAND ${CMAKE_COMMAND}
    -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DGENERATOR=${CMAKE_GENERATOR}
    -DCXX=${CMAKE_CXX_COMPILER} -DNVCC=${CMAKE_CUDA_COMPILER} -DCUDA_ROOT=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}
    -DVERSION=${PROJECT_VERSION_MAJOR}.0 "-DARCHITECTURES=${CMAKE_CUDA_ARCHITECTURES}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/build_consumer.cmake)
endforeach()
