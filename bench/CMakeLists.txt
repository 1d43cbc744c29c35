# OpenCL compiles for the processor at hand in every build type, so the peers do too.
include(CheckCCompilerFlag)
check_c_compiler_flag(-march=native HAVE_MARCH_NATIVE)
add_compile_options(-O3 -fno-math-errno -fno-trapping-math
                    $<$<BOOL:${HAVE_MARCH_NATIVE}>:-march=native>)

add_library(bench_common STATIC common/settings.c peers/forest.c peers/job.c peers/rig.c
                                peers/slabs.c)
target_include_directories(bench_common PUBLIC . ../host ../kernels)
target_link_libraries(bench_common PUBLIC libshoal m)

add_executable(referee peers/referee.c peers/rig_json.c)
target_link_libraries(referee PRIVATE bench_common)

add_executable(million-modules million_modules.c)
target_link_libraries(million-modules PRIVATE bench_common)

if(TARGET edit)
  add_executable(edit-latency edit_latency.c)
  target_link_libraries(edit-latency PRIVATE edit)
endif()

add_library(peer_main OBJECT peers/main.c)
target_link_libraries(peer_main PUBLIC bench_common)

if(TARGET ode::ode)
  file(GLOB ode_tank_sources CONFIGURE_DEPENDS ode_tank/*.c)
  add_executable(ode-tank ${ode_tank_sources})
  target_link_libraries(ode-tank PRIVATE bench_common ode::ode)

  add_executable(peer-ode peers/ode.c)
  target_link_libraries(peer-ode PRIVATE peer_main ode::ode)

  add_executable(peer-ode-robots peers/ode_robots.c)
  target_link_libraries(peer-ode-robots PRIVATE peer_main ode::ode)
endif()

# Debian has a build of Bullet for each precision; `suffix` ends the names of its libraries.
function(add_bullet_peer name source suffix)
  foreach(part BulletSoftBody BulletDynamics BulletCollision LinearMath)
    find_library(${part}${suffix}_LIBRARY ${part}${suffix})
    if(NOT ${part}${suffix}_LIBRARY)
      return()
    endif()
    list(APPEND libraries "${${part}${suffix}_LIBRARY}")
  endforeach()
  add_executable(${name} peers/${source}.cpp)
  target_include_directories(${name} SYSTEM PRIVATE "${BULLET_INCLUDE_DIR}")
  target_compile_definitions(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE peer_main ${libraries})
endfunction()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_CXX_EXTENSIONS OFF)
  find_path(BULLET_INCLUDE_DIR btBulletDynamicsCommon.h PATH_SUFFIXES bullet)
  find_package(Jolt CONFIG QUIET PATHS "${CMAKE_CURRENT_BINARY_DIR}/jolt")
endif()

if(BULLET_INCLUDE_DIR AND CMAKE_CXX_COMPILER)
  add_bullet_peer(peer-bullet bullet "")
  add_bullet_peer(peer-bullet-robots bullet_robots "")
  add_bullet_peer(peer-bullet-multibody-robots bullet_multibody "")
  add_bullet_peer(peer-bullet-cloth bullet_cloth "")
  add_bullet_peer(peer-bullet-double bullet -float64 BT_USE_DOUBLE_PRECISION)
else()
  message(STATUS "Building without Bullet; the packages are libbullet-dev and g++")
endif()

if(TARGET Jolt::Jolt)
  # Jolt's definitions shape its classes, so they must follow its type of build and not ours.
  get_target_property(jolt_type Jolt::Jolt IMPORTED_CONFIGURATIONS)
  get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  if(jolt_type STREQUAL DISTRIBUTION)
    string(GENEX_STRIP "${jolt_definitions}" jolt_definitions)
    set_property(TARGET Jolt::Jolt PROPERTY INTERFACE_COMPILE_DEFINITIONS ${jolt_definitions} NDEBUG)
  endif()
  add_executable(peer-jolt peers/jolt.cpp)
  target_link_libraries(peer-jolt PRIVATE peer_main Jolt::Jolt)
else()
  message(STATUS "Building without Jolt; docs/benchmark.md says how to install it")
endif()
