find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
find_package(yaml-cpp REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_library(MINIZIP_LIBRARY minizip)
find_path(MINIZIP_INCLUDE_DIR minizip/unzip.h)
# yaml-cpp 0.7 has no namespaced target.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(TARGET Cairo::Cairo)
  list(FILTER sources EXCLUDE REGEX "/without_cairo\\.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/pictures/cairo/[^/]+$")
endif()
if(MINIZIP_LIBRARY AND MINIZIP_INCLUDE_DIR)
  add_library(minizip::minizip UNKNOWN IMPORTED GLOBAL)
  set_target_properties(minizip::minizip PROPERTIES IMPORTED_LOCATION ${MINIZIP_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${MINIZIP_INCLUDE_DIR} INTERFACE_LINK_LIBRARIES ZLIB::ZLIB)
  list(FILTER sources EXCLUDE REGEX "/without_minizip\\.cpp$")
else()
  message(STATUS "stencilsim: minizip was not found, so .npz files will be refused")
  list(FILTER sources EXCLUDE REGEX "/npz_array\\.cpp$")
endif()
add_library(stencilsim_solver STATIC ${sources})
target_link_libraries(stencilsim_solver
  PUBLIC stencilsim_rules fmt::fmt Threads::Threads
  PRIVATE Eigen3::Eigen hdf5::hdf5_hl hdf5::hdf5 PNG::PNG yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json
          $<TARGET_NAME_IF_EXISTS:Cairo::Cairo> $<TARGET_NAME_IF_EXISTS:minizip::minizip>)
target_compile_definitions(stencilsim_solver PRIVATE STENCILSIM_VERSION="${PROJECT_VERSION}")
# Eigen would take all cores whatever --threads says, and round by their number.
target_compile_definitions(stencilsim_solver PRIVATE EIGEN_DONT_PARALLELIZE)
# The engines are not here, and -O3 compiles more slowly. The 1D grid of a plane wave does need its vectoriser.
target_compile_options(stencilsim_solver PRIVATE $<$<CONFIG:Release>:-O2>)
compile_by_folder(stencilsim_solver fdtd pictures)
embed_examples(stencilsim_solver)
set_source_files_properties(fdtd/sources/wave_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# glibc has iconv built in, but conda's header for it comes first, and needs its own library.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  target_link_libraries(stencilsim_solver PRIVATE ${ICONV_LIBRARY})
endif()
