# A project of someone else's. It fetches the library if it is given a repository, and else finds the package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(stencilsim GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(stencilsim)
  if(CMAKE_BUILD_TYPE OR CMAKE_EXPORT_COMPILE_COMMANDS OR TARGET stencilsim_solver)
    message(FATAL_ERROR "stencilsim has changed this project's settings, or builds more than the library")
  endif()
else()
  find_package(stencilsim ${WANTED_VERSION} REQUIRED)
endif()

if(WITH_NVCC)
  enable_language(CUDA)
  set_source_files_properties(main.cpp PROPERTIES LANGUAGE CUDA)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE stencilsim::kernels)
add_executable(manual manual.cpp)
target_link_libraries(manual PRIVATE stencilsim::kernels)
