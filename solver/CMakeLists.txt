require_package(HDF5 libhdf5-dev hdf5 1.10.7 COMPONENTS C HL)
require_package(yaml-cpp libyaml-cpp-dev yaml-cpp)
require_package(Eigen3 libeigen3-dev eigen NO_MODULE)
require_package(fmt libfmt-dev fmt)
require_package(nlohmann_json nlohmann-json3-dev nlohmann_json)
require_package(PNG libpng-dev "libpng and zlib")
find_package(Threads REQUIRED)
find_library(MINIZIP_LIBRARY minizip)
find_path(MINIZIP_INCLUDE_DIR minizip/unzip.h)
# yaml-cpp 0.7 has no namespaced target.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
if(TARGET Cairo::Cairo)
  list(FILTER sources EXCLUDE REGEX "/without_cairo\\.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "^pictures/cairo/")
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
find_library(NLOPT_LIBRARY nlopt)
find_path(NLOPT_INCLUDE_DIR nlopt.h)
if(NLOPT_LIBRARY AND NLOPT_INCLUDE_DIR)
  add_library(NLopt::nlopt UNKNOWN IMPORTED GLOBAL)
  set_target_properties(NLopt::nlopt PROPERTIES IMPORTED_LOCATION ${NLOPT_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${NLOPT_INCLUDE_DIR})
  list(FILTER sources EXCLUDE REGEX "/without_nlopt\\.cpp$")
else()
  message(STATUS "stencilsim: NLopt was not found, so designs cannot be optimised")
  list(FILTER sources EXCLUDE REGEX "/nlopt_ascent\\.cpp$")
endif()

# Code that reads keys, keeps folders and reports results is "cold": a run spends no time there, and -O1 compiles it
# faster. The exceptions, like all other code here, loop over cells, steps, bytes or the rows of large files.
set(cold_paths bench/ case/ models output/ pictures/ run/ sweep/
  "fdtd/design/(clearances|design|optimization|wave_objective)" fdtd/materials/ fdtd/monitors/ fdtd/problem fdtd/sources/ fdtd/study_reader
  "cahn_hilliard/(estimate|mixture_rules|problem)" "equations/(keys|problem|typed_system)" phase_field/system/
  "phase_field/monitors/(measurement|monitors|[a-z]+_monitor)")
set(hot_exceptions case/formula/ case/tables/ case/text/ output/checksum output/csv_ pictures/shading
  fdtd/materials/pole_fit fdtd/materials/transparent
  fdtd/monitors/band_filter fdtd/monitors/map_phasors fdtd/monitors/matrix_pencil fdtd/monitors/resonance_fit
  fdtd/monitors/hankel fdtd/monitors/radiation
  fdtd/sources/guide fdtd/sources/mode_solver fdtd/sources/signal_band fdtd/sources/wave_line
  fdtd/sources/filter_bank fdtd/sources/lane_transform)
list(JOIN cold_paths | cold_paths)
list(JOIN hot_exceptions | hot_exceptions)
set(cold_sources ${sources})
list(FILTER cold_sources INCLUDE REGEX "^(${cold_paths})")
list(FILTER cold_sources EXCLUDE REGEX "^(${hot_exceptions})")
list(REMOVE_ITEM sources ${cold_sources})

add_library(stencilsim_solver_cold OBJECT ${cold_sources})
add_library(stencilsim_solver STATIC ${sources} $<TARGET_OBJECTS:stencilsim_solver_cold>)
foreach(target stencilsim_solver stencilsim_solver_cold)
  target_link_libraries(${target}
    PUBLIC stencilsim_rules fmt::fmt Threads::Threads
    PRIVATE Eigen3::Eigen hdf5::hdf5_hl hdf5::hdf5 PNG::PNG yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json
            $<TARGET_NAME_IF_EXISTS:Cairo::Cairo> $<TARGET_NAME_IF_EXISTS:minizip::minizip>
            $<TARGET_NAME_IF_EXISTS:NLopt::nlopt>)
  target_compile_definitions(${target} PRIVATE STENCILSIM_VERSION="${PROJECT_VERSION}")
  # Eigen would take all cores whatever --threads says, and round by their number.
  target_compile_definitions(${target} PRIVATE EIGEN_DONT_PARALLELIZE)
  compile_by_folder(${target})
endforeach()
embed_examples(stencilsim_solver_cold)
target_compile_options(stencilsim_solver_cold PRIVATE $<$<CONFIG:Release>:-O1>)
# The engines are not here, and -O3 compiles more slowly. The incident fields of plane waves do need its vectoriser.
target_compile_options(stencilsim_solver PRIVATE $<$<CONFIG:Release>:-O2> ${STENCILSIM_SANITIZED_LOOPS})
set_source_files_properties(fdtd/sources/lane_transform.cpp fdtd/sources/wave_line.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# Each unit pays seconds for its headers and their templates, so small folders share one. Eigen and nlohmann/json cost
# the most, and each is compiled in one unit only.
compile_together(stencilsim_solver phase_fields cahn_hilliard/ equations/ phase_field/)
compile_together(stencilsim_solver with_eigen
  cahn_hilliard/physics/poisson fdtd/materials/pole_fit fdtd/monitors/matrix_pencil fdtd/sources/mode_solver)
compile_together(stencilsim_solver_cold systems cahn_hilliard/ equations/ phase_field/)
compile_together(stencilsim_solver inputs case/tables/ case/text/ geometry/ output/ pictures/)
compile_together(stencilsim_solver_cold with_json bench/ case/ output/)
compile_together(stencilsim_solver_cold runs bench/stencil_work models pictures/ run/ sweep/)

# glibc has iconv built in, but conda's header for it comes first, and needs its own library.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  target_link_libraries(stencilsim_solver PRIVATE ${ICONV_LIBRARY})
endif()
