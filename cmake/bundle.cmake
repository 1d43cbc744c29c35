# The programs of scripts/bundle: shoal, and the tests of what the kernels compute.
if(NOT TARGET cmocka::cmocka)
  message(FATAL_ERROR "A bundle holds tests: install libcmocka-dev")
endif()
add_subdirectory(tests EXCLUDE_FROM_ALL)
file(STRINGS scripts/bundled/tests.txt physics_tests REGEX "^test_")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/bundled/tests.txt)
add_custom_target(bundled)
add_dependencies(bundled shoal ${physics_tests})
