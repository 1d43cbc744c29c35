if(TARGET ode::ode)
  file(GLOB ode_tank_sources CONFIGURE_DEPENDS ode_tank/*.c)
  add_executable(ode-tank ${ode_tank_sources})
  target_link_libraries(ode-tank PRIVATE libshoal ode::ode m)

  # OpenCL compiles for the processor at hand in every build type, so the peer does too.
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-march=native HAVE_MARCH_NATIVE)
  target_compile_options(ode-tank PRIVATE -O3 -fno-math-errno -fno-trapping-math
                                          $<$<BOOL:${HAVE_MARCH_NATIVE}>:-march=native>)
endif()
