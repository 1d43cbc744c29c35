# shoal-view: the command line again, with the drawing code in place of host/tools/cli/handover.c.
add_custom_target(programs)
add_dependencies(programs shoal)

include(CheckLanguage)
check_language(CXX)
find_program(GLAD_PROGRAM glad)
find_file(SHOAL_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF)
find_dependency_files(glfw OPTIONAL HEADER GLFW/glfw3.h LIBRARY glfw PACKAGE libglfw3-dev)
find_dependency_files(egl OPTIONAL HEADER EGL/egl.h LIBRARY EGL PACKAGE libegl-dev)
find_dependency_files(cglm OPTIONAL HEADER cglm/struct.h PACKAGE libcglm-dev)
find_dependency_files(imgui OPTIONAL HEADER imgui/backends/imgui_impl_glfw.h LIBRARY imgui
                      PACKAGE libimgui-dev)
find_dependency_files(stb OPTIONAL HEADER stb/stb_truetype.h LIBRARY stb PACKAGE libstb-dev)

set(viewer_libraries imgui::imgui stb::stb glfw::glfw egl::egl cglm::cglm png::png)
set(missing "")
foreach(library IN LISTS viewer_libraries)
  if(NOT TARGET ${library})
    string(REGEX REPLACE "::.*" "" name ${library})
    list(APPEND missing ${${name}_PACKAGE})
  endif()
endforeach()
if(NOT GLAD_PROGRAM)
  list(APPEND missing python3-glad)
endif()
if(NOT CMAKE_CXX_COMPILER)
  list(APPEND missing g++)
  unset(CMAKE_CXX_COMPILER CACHE) # So that the next run looks again.
endif()
if(missing)
  list(JOIN missing " " missing)
  message(STATUS "Building without the viewer; it needs ${missing}")
  target_compile_definitions(shoal PRIVATE MISSING_PACKAGES="${missing}")
  return()
endif()

enable_language(CXX)
embed_folder(shaders)
add_custom_command(
  OUTPUT glad/src/gl.c glad/include/glad/gl.h
  COMMAND "${GLAD_PROGRAM}" --quiet --reproducible --api gl:core=3.3 --extensions= --out-path glad c
  VERBATIM)
set_source_files_properties("${PROJECT_BINARY_DIR}/glad/src/gl.c" PROPERTIES COMPILE_OPTIONS -w)

add_library(render STATIC ${render_sources} embedded_shaders.c glad/src/gl.c)
target_include_directories(render PUBLIC host kernels)
target_include_directories(render SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/glad/include")
target_link_libraries(render PUBLIC libshoal egl::egl cglm::cglm png::png m)

file(GLOB edit_sources CONFIGURE_DEPENDS host/tools/viewer/edit/*.c)
add_library(edit STATIC ${edit_sources})
target_include_directories(edit PUBLIC host kernels)
target_link_libraries(edit PUBLIC libshoal cjson::cjson m)

add_executable(shoal-view ${viewer_sources} host/tools/viewer/window/gui.cpp host/tools/viewer/window/gui_controls.cpp
                          host/tools/cli/launcher.c)
target_include_directories(shoal-view SYSTEM PRIVATE "${imgui_INCLUDE_DIR}/imgui")
target_compile_definitions(shoal-view PRIVATE GLFW_INCLUDE_NONE FONT_PATH="${SHOAL_FONT}")
target_link_libraries(shoal-view PRIVATE cli edit render ${viewer_libraries} ${CMAKE_DL_LIBS})
add_dependencies(programs shoal-view)
