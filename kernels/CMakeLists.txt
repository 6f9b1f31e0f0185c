find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(stencilsim_kernels STATIC
  core/device.cpp
  core/feature_map.cpp
  core/grid.cpp
  core/host_limits.cpp
  core/sites.cpp
  cpu/host_device.cpp
  cpu/instances/cahn_hilliard.cpp
  cpu/instances/te.cpp
  cpu/instances/tm.cpp
  cpu/tile_plan.cpp
  cuda/tile_plan.cpp
  dispatch.cpp)
add_library(stencilsim::kernels ALIAS stencilsim_kernels)
target_include_directories(stencilsim_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(stencilsim_kernels PUBLIC OpenMP::OpenMP_CXX)

# Without contraction, and with denormals flushed as on the CPU, every engine rounds alike.
target_compile_options(stencilsim_kernels PUBLIC
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--ftz=true;--expt-relaxed-constexpr;-Xcompiler=-fopenmp>")

if(STENCILSIM_WITH_CUDA)
  target_sources(stencilsim_kernels PRIVATE
    cuda/gpu.cu
    cuda/instances/cahn_hilliard.cu
    cuda/instances/observers.cu
    cuda/instances/te.cu
    cuda/instances/tm.cu
    cuda/instances/yee_observers.cu)
  target_compile_definitions(stencilsim_kernels PUBLIC STENCILSIM_WITH_CUDA)
endif()
