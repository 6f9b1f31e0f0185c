find_package(OpenMP REQUIRED COMPONENTS CXX)
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW_DOUBLE fftw3 REQUIRED)
find_library(FFTW_FLOAT fftw3f REQUIRED)

add_library(stencilsim_kernels STATIC
  baselines/baselines.cpp
  core/device.cpp
  core/feature_map.cpp
  core/grid.cpp
  core/host_limits.cpp
  core/sites.cpp
  cpu/host_device.cpp
  cpu/instances/cahn_hilliard.cpp
  cpu/instances/cahn_hilliard_polynomial.cpp
  cpu/instances/cahn_hilliard_spline.cpp
  cpu/instances/te.cpp
  cpu/instances/tm.cpp
  cpu/tile_plan.cpp
  cuda/site_plan.cpp
  cuda/tile_cover.cpp
  cuda/tile_plan.cpp
  dispatch.cpp
  transforms/fourier.cpp)
compile_by_folder(stencilsim_kernels)
add_library(stencilsim::kernels ALIAS stencilsim_kernels)
target_include_directories(stencilsim_kernels PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${FFTW_INCLUDE_DIR})
target_link_libraries(stencilsim_kernels PUBLIC OpenMP::OpenMP_CXX PRIVATE ${FFTW_DOUBLE} ${FFTW_FLOAT} ${CMAKE_DL_LIBS})

# Without contraction, and with denormals flushed as on the CPU, every engine rounds alike.
target_compile_options(stencilsim_kernels PUBLIC
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--ftz=true;--expt-relaxed-constexpr;-Xcompiler=-fopenmp>")
# Neither changes a value. Without them, loops with a square root or a choice do not vectorise.
target_compile_options(stencilsim_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")
target_compile_options(stencilsim_kernels PRIVATE ${STENCILSIM_SANITIZED_LOOPS})

if(STENCILSIM_WITH_CUDA)
  target_sources(stencilsim_kernels PRIVATE
    cuda/fourier.cu
    cuda/gpu.cu
    cuda/instances/baselines.cu
    cuda/instances/cahn_hilliard.cu
    cuda/instances/cahn_hilliard_maps.cu
    cuda/instances/cahn_hilliard_polynomial.cu
    cuda/instances/cahn_hilliard_spline.cu
    cuda/instances/te.cu
    cuda/instances/tm.cu
    cuda/instances/yee_observers.cu
    cuda/tile_schedule.cu)
  target_compile_definitions(stencilsim_kernels PUBLIC STENCILSIM_WITH_CUDA)
  find_package(CUDAToolkit REQUIRED)
  set_source_files_properties(cuda/fourier.cu PROPERTIES
    COMPILE_DEFINITIONS STENCILSIM_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
endif()
