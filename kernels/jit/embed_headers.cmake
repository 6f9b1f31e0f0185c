# Writes OUTPUT, a C++ file with the text of instances/prelude.cuh and of all that it includes, and DEPFILE, which lists them.
# Run as a script, with ROOT set to the project's folder.
cmake_minimum_required(VERSION 3.25)

set(waiting kernels/instances/prelude.cuh kernels/jit/standard_library.cuh)
set(seen ${waiting})
set(rows "")
set(files "")
while(waiting)
  list(POP_FRONT waiting name)
  if(name MATCHES "^kernels/")
    file(READ ${ROOT}/${name} text)
    string(REPLACE " " "\\ " file "${ROOT}/${name}")
    string(APPEND files " ${file}")
  else()
    set(text "#include \"kernels/jit/standard_library.cuh\"")
  endif()
  string(APPEND rows "{\"${name}\", R\"header(${text})header\"},\n")
  string(REGEX MATCHALL "#include [\"<][^\">]+" includes "${text}")
  list(TRANSFORM includes REPLACE "#include ." "")
  foreach(include IN LISTS includes)
    if(NOT include IN_LIST seen)
      list(APPEND seen ${include})
      list(APPEND waiting ${include})
    endif()
  endforeach()
endwhile()

string(SHA256 digest "${rows}")
string(REPLACE " " "\\ " target "${OUTPUT}")
file(WRITE ${DEPFILE} "${target}:${files}\n")
file(WRITE ${OUTPUT} "// Made by kernels/jit/embed_headers.cmake.
#include \"kernels/jit/nvrtc.hpp\"

std::span<const stencilsim::jit::Header> stencilsim::jit::embedded_headers() {
  static constexpr Header headers[]{${rows}};
  return headers;
}

const char* stencilsim::jit::digest_of_embedded_headers() { return \"${digest}\"; }
")
