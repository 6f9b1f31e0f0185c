# The engines as compiled for the program's own rules, with its formulas, transforms and baselines.
find_path(FFTW_INCLUDE_DIR fftw3.h)
find_library(FFTW_DOUBLE fftw3)
find_library(FFTW_FLOAT fftw3f)
if(NOT FFTW_INCLUDE_DIR OR NOT FFTW_DOUBLE OR NOT FFTW_FLOAT)
  report_missing("FFTW, in both precisions," libfftw3-dev fftw)
endif()

file(GLOB instances CONFIGURE_DEPENDS instances/*.cpp)
file(GLOB formulas CONFIGURE_DEPENDS expression/*.cpp generated/*.cpp march/*.cpp)
add_library(stencilsim_rules STATIC
  ${instances} ${formulas} baselines/baselines.cpp transforms/fourier.cpp transforms/shared_fourier.cpp)
target_include_directories(stencilsim_rules PRIVATE ${FFTW_INCLUDE_DIR})
target_link_libraries(stencilsim_rules PUBLIC stencilsim_kernels PRIVATE ${FFTW_DOUBLE} ${FFTW_FLOAT} ${CMAKE_DL_LIBS})
# Neither changes a value. Without them, loops with a square root or a choice do not vectorise.
target_compile_options(stencilsim_rules PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")
target_compile_options(stencilsim_rules PRIVATE ${STENCILSIM_SANITIZED_LOOPS})

if(STENCILSIM_WITH_CUDA)
  target_sources(stencilsim_rules PRIVATE
    cuda/generated_kernel.cpp cuda/generated_rule.cpp cuda/gpu_limits.cpp cuda/march_engine.cpp
    jit/kernel_cache.cpp jit/nvrtc.cpp transforms/cufft.cpp)
  file(GLOB maps CONFIGURE_DEPENDS cuda/instances/*.cu)
  set(small_instances ${instances})
  list(FILTER small_instances EXCLUDE REGEX "/t[em]\\.cpp$")
  compile_with_nvcc(stencilsim_rules te instances/te.cpp)
  compile_with_nvcc(stencilsim_rules tm instances/tm.cpp)
  compile_with_nvcc(stencilsim_rules others ${maps} ${small_instances})

  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp)
  add_custom_command(OUTPUT ${embedded} DEPFILE ${embedded}.d DEPENDS jit/embed_headers.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${embedded} -DDEPFILE=${embedded}.d
            -P ${CMAKE_CURRENT_SOURCE_DIR}/jit/embed_headers.cmake)
  target_sources(stencilsim_rules PRIVATE ${embedded})
  set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  target_include_directories(stencilsim_rules SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(stencilsim_rules PRIVATE
    STENCILSIM_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}" STENCILSIM_CUDA_MAJOR="${CUDAToolkit_VERSION_MAJOR}")
endif()
compile_by_folder(stencilsim_rules)
# Each of these is long enough by itself, and they compile side by side.
set_source_files_properties(${instances} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
compile_together(stencilsim_rules formulas ${CMAKE_CURRENT_SOURCE_DIR}/expression/ ${CMAKE_CURRENT_SOURCE_DIR}/generated/
                 ${CMAKE_CURRENT_SOURCE_DIR}/march/)
