# Compiles a target's sources folder by folder. Most of a small file's time goes into the standard headers, so
# this shortens the build and clang-tidy's run. Names in one folder's anonymous namespaces must
# differ. -DSTENCILSIM_UNITY=OFF compiles each file alone.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${STENCILSIM_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "([^/]+)/[^/]+\\.cpp$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()
