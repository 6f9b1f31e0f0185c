# Defines Cairo::Cairo if it is wanted and found. Without it the program draws no pictures.
if(STENCILSIM_CAIRO)
  find_path(CAIRO_INCLUDE_DIR cairo.h PATH_SUFFIXES cairo)
  find_library(CAIRO_LIBRARY cairo)
endif()
if(STENCILSIM_CAIRO AND CAIRO_INCLUDE_DIR AND CAIRO_LIBRARY)
  add_library(Cairo::Cairo UNKNOWN IMPORTED)
  set_target_properties(Cairo::Cairo PROPERTIES IMPORTED_LOCATION ${CAIRO_LIBRARY}
                                                INTERFACE_INCLUDE_DIRECTORIES ${CAIRO_INCLUDE_DIR})
else()
  message(STATUS "stencilsim: building without Cairo, and so without pictures")
endif()
