# The program that the library spawns for code that may crash: see host/base/isolate.h.

# A sanitizer would not fit in its limits, and would report its crashes.
function(add_isolated_program name)
  set(base archive c_locale error file text)
  list(TRANSFORM base REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/host/base/\\1.c")
  add_executable(${name} ${ARGN} ${base} "${PROJECT_SOURCE_DIR}/host/isolated/serve.c")
  foreach(property COMPILE_OPTIONS LINK_OPTIONS)
    get_property(options TARGET ${name} PROPERTY ${property})
    list(FILTER options EXCLUDE REGEX sanitize)
    set_property(TARGET ${name} PROPERTY ${property} ${options})
  endforeach()
  foreach(folder host host/include kernels)
    target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/${folder}")
  endforeach()
  target_link_options(${name} PRIVATE -s)
  target_link_libraries(${name} PRIVATE Threads::Threads m ${CMAKE_DL_LIBS})
endfunction()

add_isolated_program(shoal-isolated host/isolated/main.c host/isolated/coacd_job.c)
add_custom_command(
  OUTPUT embedded_isolated.c
  COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:shoal-isolated> -DOUTPUT=embedded_isolated.c
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_program.cmake"
  DEPENDS shoal-isolated cmake/embed_program.cmake
  VERBATIM)
target_sources(libshoal PRIVATE "${PROJECT_BINARY_DIR}/embedded_isolated.c")
