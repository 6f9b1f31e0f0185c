find_package(OpenMP REQUIRED COMPONENTS CXX)

# The library: grids and engines, for any rule.
add_library(stencilsim_kernels STATIC
  core/device.cpp
  core/feature_map.cpp
  core/grid.cpp
  core/host_limits.cpp
  core/lanes.cpp
  core/row_copy.cpp
  core/sites.cpp
  core/slab.cpp
  core/team.cpp
  cpu/host_device.cpp
  cpu/tile_plan.cpp
  cuda/site_plan.cpp
  cuda/tile_cover.cpp
  cuda/tile_plan.cpp
  dispatch.cpp
  pieces/pieces.cpp
  pieces/seams.cpp
  pieces/streaming.cpp)
compile_by_folder(stencilsim_kernels)
add_library(stencilsim::kernels ALIAS stencilsim_kernels)
target_include_directories(stencilsim_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(stencilsim_kernels PUBLIC OpenMP::OpenMP_CXX)

# Without contraction, and with denormals flushed as on the CPU, every engine rounds alike.
target_compile_options(stencilsim_kernels PUBLIC
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--ftz=true;--expt-relaxed-constexpr;-Xcompiler=-fopenmp>")
target_compile_options(stencilsim_kernels PRIVATE ${STENCILSIM_SANITIZED_LOOPS})

if(STENCILSIM_WITH_CUDA)
  target_sources(stencilsim_kernels PRIVATE cuda/copies.cu cuda/gpu.cu cuda/tile_schedule.cu)
  target_compile_definitions(stencilsim_kernels PUBLIC STENCILSIM_WITH_CUDA)
endif()

include(rules.cmake)
