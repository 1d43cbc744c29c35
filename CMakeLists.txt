cmake_minimum_required(VERSION 3.21)
file(STRINGS host/include/shoal/shoal.h version REGEX "define SHOAL_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(shoal VERSION ${version} LANGUAGES C
        DESCRIPTION "Rigid-body and particle simulator for modular robots, on OpenCL")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(SHOAL_TESTS "Build the tests and the benchmark's peers" ON)
option(SHOAL_WERROR "Treat warnings as errors" OFF)
option(SHOAL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SHOAL_FUZZ "Link the libFuzzer targets, which needs clang" OFF)
option(SHOAL_BUNDLE "Build what scripts/bundle packs" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_XOPEN_SOURCE=700 CL_TARGET_OPENCL_VERSION=120)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${SHOAL_WERROR}>:-Werror>)
if(SHOAL_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(SHOAL_FUZZ)
  # With the real limits, the fuzzer would spend its time on empty cells, on seeding particles
  # and in CoACD.
  add_compile_options(-fsanitize=fuzzer-no-link -DSHAPE_VOLUME_BITS=14 -DMATTER_PARTICLE_BITS=12
                      -DDECOMPOSE_MAX_TRIANGLES=0)
endif()

include(cmake/dependencies.cmake)

function(embed_folder folder)
  get_filename_component(name "${folder}" NAME)
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS "${folder}/*")
  add_custom_command(
    OUTPUT embedded_${name}.c
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/${folder}"
            -DSYMBOL=embedded_${name} -DOUTPUT=embedded_${name}.c
            -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${inputs} cmake/embed.cmake
    VERBATIM)
endfunction()
embed_folder(kernels)
embed_folder(shapes)
embed_folder(host/control/lua/runtime)
embed_folder(host/tools/schema/outline)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS host/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS host/tools/cli/*.c)
file(GLOB render_sources CONFIGURE_DEPENDS host/tools/viewer/render/*.c)
file(GLOB viewer_sources CONFIGURE_DEPENDS host/tools/viewer/window/*.c)
list(FILTER library_sources EXCLUDE REGEX "/host/tools/(sweep/mpi|viewer/edit)/[^/]*$")
list(FILTER library_sources EXCLUDE REGEX "/host/isolated/[^/]*$")
list(REMOVE_ITEM library_sources ${cli_sources} ${render_sources} ${viewer_sources})
list(FILTER cli_sources EXCLUDE REGEX "/(handover|launcher).c$")

# With its internal symbols, for the programs and the tests. cmake/libraries.cmake has the public ones.
set(linkage STATIC)
if(SHOAL_BUNDLE) # Its tests share one copy.
  set(linkage SHARED)
endif()
add_library(libshoal ${linkage} ${library_sources} embedded_kernels.c embedded_shapes.c
                                embedded_runtime.c embedded_outline.c)
set_target_properties(libshoal PROPERTIES OUTPUT_NAME shoal-internal)
target_include_directories(libshoal PUBLIC host/include PRIVATE host kernels)
set(linked_dependencies OpenCL cjson qhull ccd png lua expat)
list(TRANSFORM linked_dependencies REPLACE "(.+)" "\\1::\\1" OUTPUT_VARIABLE linked_targets)
target_link_libraries(libshoal PRIVATE ${linked_targets} random123::random123 Threads::Threads m)

include(cmake/isolated.cmake)

# Assimp is loaded only when a mesh is read, so nothing links it.
if(TARGET assimp::assimp)
  file(REAL_PATH "${assimp_LIBRARY}" assimp_file)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" assimp_file "${assimp_file}")
  if(SHOAL_BUNDLE)
    cmake_path(GET assimp_file FILENAME assimp_file)
    set(assimp_file "$ORIGIN/${assimp_file}")
  endif()
  file(CONFIGURE OUTPUT generated/assimp_place.h @ONLY CONTENT
       "#define SHOAL_ASSIMP_LIBRARY \"@assimp_file@\"\n")
  target_compile_definitions(libshoal PRIVATE SHOAL_HAS_ASSIMP)
  target_compile_definitions(shoal-isolated PRIVATE SHOAL_HAS_ASSIMP)
  target_sources(shoal-isolated PRIVATE host/isolated/assimp_job.c)
  target_include_directories(shoal-isolated SYSTEM PRIVATE "${assimp_INCLUDE_DIR}")
endif()

include(cmake/coacd.cmake)

add_library(cli OBJECT ${cli_sources})
target_include_directories(cli PUBLIC host kernels)
target_link_libraries(cli PUBLIC libshoal cjson::cjson m)
add_executable(shoal host/tools/cli/handover.c host/tools/cli/launcher.c)
target_link_libraries(shoal PRIVATE cli)

if(SHOAL_BUNDLE)
  include(cmake/bundle.cmake)
  return()
endif()
include(cmake/libraries.cmake)

find_package(MPI QUIET COMPONENTS C)
if(MPI_FOUND AND NOT SKBUILD)
  add_executable(shoal-mpi host/tools/cli/handover.c host/tools/sweep/mpi/launcher.c)
  target_link_libraries(shoal-mpi PRIVATE cli MPI::MPI_C)
  add_dependencies(shoal shoal-mpi)
else()
  message(STATUS "Building without MPI; the package is libopenmpi-dev")
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/viewer.cmake)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD AND SHOAL_TESTS)
  enable_testing()
  add_executable(grow-wrench examples/grow_wrench.c)
  target_link_libraries(grow-wrench PRIVATE libshoal)
  add_test(NAME example_grow_wrench COMMAND grow-wrench)
  set_tests_properties(example_grow_wrench PROPERTIES PASS_REGULAR_EXPRESSION "^[3-8][0-9].[0-9]% complete")
  add_subdirectory(tests)
  add_subdirectory(tests/fuzz)
  add_subdirectory(bench)
endif()
