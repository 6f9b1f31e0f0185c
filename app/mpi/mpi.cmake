# Defines the target MPI::MPI_C where there is an MPI to build with.
if(NOT STENCILSIM_MPI)
  return()
endif()

# Debian's openmpi-bin brings mpicc without its headers, on which find_package stops with an error.
find_program(STENCILSIM_MPICC NAMES ${MPI_C_COMPILER} mpicc)
if(STENCILSIM_MPICC)
  execute_process(COMMAND ${STENCILSIM_MPICC} -E -include mpi.h -x c /dev/null
                  RESULT_VARIABLE lacks_headers OUTPUT_QUIET ERROR_QUIET)
endif()
if(NOT lacks_headers)
  find_package(MPI QUIET COMPONENTS C)
endif()
