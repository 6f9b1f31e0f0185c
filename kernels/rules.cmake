# The engines as compiled for the program's own rules, with its transforms and baselines.
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW_DOUBLE fftw3 REQUIRED)
find_library(FFTW_FLOAT fftw3f REQUIRED)

file(GLOB instances CONFIGURE_DEPENDS instances/*.cpp)
add_library(stencilsim_rules STATIC ${instances} baselines/baselines.cpp transforms/fourier.cpp transforms/shared_fourier.cpp)
target_include_directories(stencilsim_rules PRIVATE ${FFTW_INCLUDE_DIR})
target_link_libraries(stencilsim_rules PUBLIC stencilsim_kernels PRIVATE ${FFTW_DOUBLE} ${FFTW_FLOAT} ${CMAKE_DL_LIBS})
# Neither changes a value. Without them, loops with a square root or a choice do not vectorise.
target_compile_options(stencilsim_rules PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")
target_compile_options(stencilsim_rules PRIVATE ${STENCILSIM_SANITIZED_LOOPS})

if(STENCILSIM_WITH_CUDA)
  file(GLOB maps CONFIGURE_DEPENDS cuda/instances/*.cu)
  target_sources(stencilsim_rules PRIVATE ${maps} transforms/cufft.cu cuda/gpu_limits.cu)
  foreach(instance IN LISTS instances)
    get_filename_component(name ${instance} NAME_WE)
    file(CONFIGURE OUTPUT instances/${name}.cu CONTENT "#include \"${instance}\"
" @ONLY)
    target_sources(stencilsim_rules PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/instances/${name}.cu)
  endforeach()
  find_package(CUDAToolkit REQUIRED)
  set_source_files_properties(transforms/cufft.cu PROPERTIES
    COMPILE_DEFINITIONS STENCILSIM_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
endif()
