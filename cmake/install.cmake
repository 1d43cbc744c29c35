# What `cmake --install` puts where. All of it can be moved as a whole.

# shoal looks for the other two beside itself.
set(programs shoal)
foreach(companion shoal-view shoal-mpi)
  if(TARGET ${companion})
    list(APPEND programs ${companion})
  endif()
endforeach()

if(SKBUILD) # The Python package keeps its own copies.
  set_target_properties(shoal_static PROPERTIES EXCLUDE_FROM_ALL ON)
  install(TARGETS shoal_shared ${programs} DESTINATION shoal/native)
  return()
endif()

add_custom_target(installable ALL)
add_dependencies(installable ${programs} shoal_shared shoal_static)

install(TARGETS ${programs})
install(TARGETS shoal_shared shoal_static EXPORT shoal)
install(DIRECTORY host/include/shoal TYPE INCLUDE)
install(DIRECTORY examples DESTINATION "${CMAKE_INSTALL_DATADIR}/shoal"
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/shoal")
install(EXPORT shoal NAMESPACE shoal:: FILE shoalConfig.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(shoalConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/shoalConfigVersion.cmake" DESTINATION "${package_folder}")

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
           OUTPUT_VARIABLE pc_to_prefix)
cmake_path(APPEND pc_include "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
list(JOIN linked_names " -l" pc_private)
configure_file(cmake/shoal.pc.in shoal.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/shoal.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Installs what `shoal ARGN` prints as `path` below the data folder, so that it cannot go stale.
function(install_printed path)
  cmake_path(GET path PARENT_PATH folder)
  add_custom_command(
    OUTPUT "share/${path}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "share/${folder}"
    COMMAND shoal ${ARGN} > "share/${path}"
    DEPENDS shoal
    VERBATIM)
  target_sources(installable PRIVATE "${PROJECT_BINARY_DIR}/share/${path}")
  install(FILES "${PROJECT_BINARY_DIR}/share/${path}"
          DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}")
endfunction()

if(NOT CMAKE_CROSSCOMPILING AND NOT SHOAL_SANITIZE AND NOT SHOAL_FUZZ)
  install_printed(man/man1/shoal.1 manual)
  foreach(kind scene module study)
    install_printed(shoal/schemas/${kind}.schema.json schema ${kind})
  endforeach()
  install_printed(bash-completion/completions/shoal completion bash)
  install_printed(fish/vendor_completions.d/shoal.fish completion fish)
  install_printed(zsh/site-functions/_shoal completion zsh)
  install_printed(zsh/vendor-completions/_shoal completion zsh) # Where Debian's zsh looks in /usr.
endif()

include(cmake/package.cmake)
