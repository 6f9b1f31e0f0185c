# STENCILSIM_SANITIZE=address builds everything under ASan and UBSan, and =thread under TSan. The flags are
# chosen for a short build with the build type None, as in scripts/sanitize.
if(NOT STENCILSIM_SANITIZE)
  return()
endif()

if(STENCILSIM_SANITIZE STREQUAL address)
  # ASan sees a null or stray pointer when it is used. UBSan's checks of pointers would double the build.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=null,alignment,vptr,pointer-overflow,object-size)
elseif(STENCILSIM_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "STENCILSIM_SANITIZE must be address, thread or OFF")
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-fno-sanitize-recover=all;-g1>")
add_link_options(${sanitizers})
# Instrumented loops do not vectorise, so their copies for AVX2 and AVX-512 would add nothing.
add_compile_definitions(STENCILSIM_BASELINE_ONLY _GLIBCXX_ASSERTIONS)

# For the engines and the solver's loops, which are too slow without it. Watching scopes would keep every value of a rule in memory.
set(STENCILSIM_SANITIZED_LOOPS "$<$<COMPILE_LANGUAGE:CXX>:-O1;-fno-sanitize-address-use-after-scope>")
