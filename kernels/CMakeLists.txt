find_package(OpenMP REQUIRED COMPONENTS CXX)

# The library: grids and engines, for any rule.
add_library(stencilsim_kernels STATIC
  core/device.cpp
  core/engine.cpp
  core/feature_map.cpp
  core/grid.cpp
  core/host_limits.cpp
  core/slab_streams.cpp
  core/node_list.cpp
  core/row_copy.cpp
  core/site_index.cpp
  core/slab.cpp
  core/team.cpp
  core/turned_copies.cpp
  cpu/cache_room.cpp
  cpu/host_device.cpp
  cpu/row_ring.cpp
  cpu/row_traffic.cpp
  cpu/tile_moves.cpp
  cpu/tile_cut.cpp
  cpu/tile_plan.cpp
  cpu/tile_sweep.cpp
  cpu/tile_tasks.cpp
  cpu/tiled_engine.cpp
  cuda/band_cover.cpp
  cuda/ground.cpp
  cuda/margin_plan.cpp
  cuda/room_builder.cpp
  cuda/room_plan.cpp
  cuda/tile_costs.cpp
  cuda/tile_cover.cpp
  cuda/tile_plan.cpp
  dispatch.cpp
  decomposition/pieces.cpp
  decomposition/piecewise_engine.cpp
  decomposition/seams.cpp
  decomposition/streaming.cpp
  reference/plain_engine.cpp
  stencil/array.cpp
  stencil/domain.cpp
  stencil/pencil.cpp
  stencil/runner.cpp
  stencil/statistics.cpp
  stencil/stencil.cpp
  stencil/tile.cpp
  stencil/weights.cpp)
set_target_properties(stencilsim_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(stencilsim_kernels PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(stencilsim_kernels PUBLIC OpenMP::OpenMP_CXX)

# Without contraction, and with denormals flushed as on the CPU, every engine rounds alike.
target_compile_options(stencilsim_kernels PUBLIC
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--ftz=true;--expt-relaxed-constexpr;-Xcompiler=-fopenmp>")
target_compile_options(stencilsim_kernels PRIVATE ${STENCILSIM_SANITIZED_LOOPS})

if(STENCILSIM_WITH_CUDA)
  target_sources(stencilsim_kernels PRIVATE cuda/driver.cpp cuda/kernel.cpp cuda/tiled_engine.cpp)
  compile_with_nvcc(stencilsim_kernels library cuda/copies.cu cuda/gpu.cu stencil/cuda_tiles.cu)
  target_compile_definitions(stencilsim_kernels PUBLIC STENCILSIM_WITH_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_include_directories(stencilsim_kernels SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
compile_by_folder(stencilsim_kernels)

# The library as others take it. nvcc compiles their formulas and rules for the host too.
add_library(stencilsim_library INTERFACE)
add_library(stencilsim::kernels ALIAS stencilsim_library)
target_link_libraries(stencilsim_library INTERFACE stencilsim_kernels)
target_include_directories(stencilsim_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(stencilsim_library INTERFACE cxx_std_20)
target_compile_options(stencilsim_library INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off>)
if(STENCILSIM_WITH_CUDA)
  # A project that does not enable CUDA would not link its runtime.
  target_link_libraries(stencilsim_library INTERFACE CUDA::cudart_static)
endif()

if(NOT STENCILSIM_LIBRARY_ONLY)
  include(rules.cmake)
endif()
if(STENCILSIM_TESTS)
  add_subdirectory(examples)
elseif(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples EXCLUDE_FROM_ALL)
endif()
