if(NOT TARGET cmocka::cmocka)
  return()
endif()

set(source_folder "${PROJECT_SOURCE_DIR}")
set(program "$<TARGET_FILE:shoal>")
if(SHOAL_BUNDLE) # A bundle can be anywhere, so `qualify` passes its folder as an open descriptor.
  set(source_folder /proc/self/fd/9)
  set(program /proc/self/fd/9/shoal)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../host ../kernels)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${source_folder}"
                                               SHOAL_PROGRAM="${program}")
target_link_libraries(test_support PUBLIC libshoal cmocka::cmocka cjson::cjson OpenCL::OpenCL
                                          random123::random123 png::png lua::lua m)

# The folders mirror those of host/. All the programs are built here.
set(folders . base device geometry model engine features/* control io simulation tools)
list(TRANSFORM folders APPEND /test_*.c)
file(GLOB test_sources CONFIGURE_DEPENDS ${folders})
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_executable(print-program gpu/print_program.c)
target_link_libraries(print-program PRIVATE test_support)
add_executable(count-work gpu/count_work.c)
target_link_libraries(count-work PRIVATE test_support)
foreach(call IN ITEMS EnqueueNDRangeKernel EnqueueReadBuffer SetKernelArg)
  target_link_options(count-work PRIVATE "LINKER:--wrap=cl${call}")
endforeach()

foreach(call IN ITEMS GetPlatformIDs GetPlatformInfo GetDeviceIDs GetDeviceInfo CreateContext
                      CreateCommandQueue CreateProgramWithBinary BuildProgram GetProgramBuildInfo
                      GetKernelWorkGroupInfo)
  target_link_options(test_device_selection PRIVATE "LINKER:--wrap=cl${call}")
endforeach()

add_test(NAME test_readers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with-readers.sh"
                                   "${CMAKE_CURRENT_SOURCE_DIR}/test_readers.py")
set_tests_properties(test_readers PROPERTIES SKIP_RETURN_CODE 77
                                             ENVIRONMENT "SHOAL_PROGRAM=$<TARGET_FILE:shoal>")

set_tests_properties(test_tank_stall test_tank_results test_tank_containment test_particle_examples
                     test_solid_particles test_light_bodies test_self_assembly test_assembly_examples
                     test_liquids test_buoyancy test_crowds test_tank_timestep
                     test_particles_in_scenes test_convex_motion PROPERTIES LABELS long)

add_isolated_program(isolated-faults base/isolated_faults.c)
add_dependencies(test_isolate isolated-faults)
target_compile_definitions(test_isolate PRIVATE FAULTS_PROGRAM="$<TARGET_FILE:isolated-faults>")

if(TARGET shoal-view)
  add_subdirectory(edit)
  add_subdirectory(viewer)
endif()
