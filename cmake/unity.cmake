# Compiles a target's sources in a few large units. Most of a small file's time goes into the standard headers, so
# this shortens the build and clang-tidy's run. A unit holds one folder below the target's own, with its subfolders,
# and the names in its anonymous namespaces must differ. -DSTENCILSIM_UNITY=OFF compiles each file alone.
#
# Further arguments name folders whose subfolders each get a unit of their own.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${STENCILSIM_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(RELATIVE_PATH path)
    cmake_path(GET path PARENT_PATH folder)
    string(REGEX REPLACE "/.*" "" group "${folder}")
    if(group IN_LIST ARGN)
      set(group ${folder})
    endif()
    string(MAKE_C_IDENTIFIER "in_${group}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Moves those of a target's sources whose path, as the target lists it, begins with one of the further arguments into
# the unit `name`. Each argument is a regular expression. Call it after compile_by_folder(); a later call wins.
function(compile_together target name)
  get_target_property(sources ${target} SOURCES)
  list(JOIN ARGN | paths)
  list(FILTER sources INCLUDE REGEX "^(${paths})")
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
endfunction()

# Has nvcc compile the further arguments, whatever their extension, as the unit `name`. CMake's own unity build takes
# CUDA only from 3.31 on.
function(compile_with_nvcc target name)
  set(text "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    string(APPEND text "#include \"${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT nvcc/${name}.cu CONTENT "@text@" @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/nvcc/${name}.cu)
endfunction()
