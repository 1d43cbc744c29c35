# The force of docs/extending.md, added as that page says, but to copies. They are linked ahead of
# the library, and so take the place of its list of laws and its kernels.
set(example "${PROJECT_SOURCE_DIR}/examples/extending")
set(laws "${PROJECT_SOURCE_DIR}/host/features/forces/laws.c")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${laws}")
file(READ "${laws}" list)
string(REPLACE "    X(load) \\\n" "    X(load) \\\n    X(tether) \\\n" list "${list}")
file(CONFIGURE OUTPUT laws.c CONTENT "@list@" @ONLY)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*")
add_custom_command(
  OUTPUT embedded_kernels.c
  COMMAND "${CMAKE_COMMAND}" -E rm -rf kernels
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/kernels" kernels
  COMMAND "${CMAKE_COMMAND}" -E copy "${example}/tether.cl" kernels/features/forces/laws
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/kernels" -DSYMBOL=embedded_kernels
          -DOUTPUT=embedded_kernels.c -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${kernels} "${example}/tether.cl" "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  VERBATIM)

add_executable(test_extending test_extending.c "${example}/tether.c"
               "${CMAKE_CURRENT_BINARY_DIR}/laws.c" "${CMAKE_CURRENT_BINARY_DIR}/embedded_kernels.c")
target_link_libraries(test_extending PRIVATE test_support)
add_test(NAME test_extending COMMAND test_extending)
