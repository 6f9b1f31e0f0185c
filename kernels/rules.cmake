# The engines as compiled for the program's own rules, with its transforms and baselines.
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW_DOUBLE fftw3 REQUIRED)
find_library(FFTW_FLOAT fftw3f REQUIRED)

add_library(stencilsim_rules STATIC
  baselines/baselines.cpp
  cpu/instances/cahn_hilliard.cpp
  cpu/instances/cahn_hilliard_polynomial.cpp
  cpu/instances/cahn_hilliard_spline.cpp
  cpu/instances/te.cpp
  cpu/instances/tm.cpp
  transforms/fourier.cpp
  transforms/shared_fourier.cpp)
target_include_directories(stencilsim_rules PRIVATE ${FFTW_INCLUDE_DIR})
target_link_libraries(stencilsim_rules PUBLIC stencilsim_kernels PRIVATE ${FFTW_DOUBLE} ${FFTW_FLOAT} ${CMAKE_DL_LIBS})
# Neither changes a value. Without them, loops with a square root or a choice do not vectorise.
target_compile_options(stencilsim_rules PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")
target_compile_options(stencilsim_rules PRIVATE ${STENCILSIM_SANITIZED_LOOPS})

if(STENCILSIM_WITH_CUDA)
  target_sources(stencilsim_rules PRIVATE
    cuda/fourier.cu
    cuda/gpu_limits.cu
    cuda/instances/baselines.cu
    cuda/instances/cahn_hilliard.cu
    cuda/instances/cahn_hilliard_maps.cu
    cuda/instances/cahn_hilliard_polynomial.cu
    cuda/instances/cahn_hilliard_spline.cu
    cuda/instances/te.cu
    cuda/instances/tm.cu
    cuda/instances/yee_observers.cu)
  find_package(CUDAToolkit REQUIRED)
  set_source_files_properties(cuda/fourier.cu PROPERTIES
    COMPILE_DEFINITIONS STENCILSIM_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
endif()
