find_package(CLI11 REQUIRED)

add_executable(stencilsim command_line.cpp devices.cpp main.cpp progress_display.cpp run_command.cpp)
target_link_libraries(stencilsim PRIVATE stencilsim_solver CLI11::CLI11)
target_compile_options(stencilsim PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(stencilsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
