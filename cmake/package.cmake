# Installs the stencil library as the component `library`, for find_package(stencilsim).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/stencilsim)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/stencilsim)

install(DIRECTORY kernels/include/stencilsim/ DESTINATION ${headers} COMPONENT library)
install(FILES kernels/dispatch.hpp DESTINATION ${headers}/kernels COMPONENT library)
install(DIRECTORY kernels/core kernels/cpu kernels/cuda kernels/decomposition kernels/reference kernels/stencil
  DESTINATION ${headers}/kernels COMPONENT library
  FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN instances EXCLUDE)

set_target_properties(stencilsim_library PROPERTIES EXPORT_NAME kernels)
set_target_properties(stencilsim_kernels PROPERTIES EXPORT_NAME detail)
install(TARGETS stencilsim_library stencilsim_kernels EXPORT stencilsim-targets
  ARCHIVE COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${headers})
install(EXPORT stencilsim-targets NAMESPACE stencilsim:: DESTINATION ${package} COMPONENT library)

string(REGEX MATCH "^[0-9]+" cuda_major "${CMAKE_CUDA_COMPILER_VERSION}")
configure_file(cmake/stencilsim-config.cmake.in package/stencilsim-config.cmake @ONLY)
write_basic_package_version_file(package/stencilsim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package} COMPONENT library)
