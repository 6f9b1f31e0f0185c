# Ends the configuration with the names under which a missing library can be installed.
function(report_missing what debian_package conda_package)
  message(FATAL_ERROR "stencilsim: ${what} could not be found. Install ${debian_package} on Debian or Ubuntu, or "
    "${conda_package} from conda-forge. docs/install.md lists all the libraries.")
endfunction()

# Further arguments go to find_package.
macro(require_package name debian_package conda_package)
  find_package(${name} ${ARGN})
  if(NOT ${name}_FOUND)
    report_missing(${name} ${debian_package} "${conda_package}")
  endif()
endmacro()
