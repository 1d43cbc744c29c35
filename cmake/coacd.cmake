# CoACD cuts a mesh that moves into hulls. It is loaded only then, so nothing links it, and a build
# without it says what to install. No Debian package has it: scripts/setup.sh unpacks its wheel.
include(GNUInstallDirs)
file(STRINGS scripts/coacd.txt coacd_version REGEX "^coacd==")
string(REPLACE "coacd==" "" coacd_version "${coacd_version}")
set(SHOAL_COACD_FOLDER "${PROJECT_SOURCE_DIR}/build-coacd" CACHE PATH
    "Where `pip install --no-deps --target` put coacd==${coacd_version}")
set(coacd_file coacd/lib_coacd.so)

# $ORIGIN is the folder of the program or the shared library that asks.
if(SKBUILD)
  set(coacd_places "$ORIGIN/../../${coacd_file}")
elseif(SHOAL_BUNDLE)
  set(coacd_places "$ORIGIN/${coacd_file}")
else()
  set(coacd_places "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}/shoal/${coacd_file}"
                   "$ORIGIN/shoal/${coacd_file}" "${SHOAL_COACD_FOLDER}/${coacd_file}")
  if(NOT EXISTS "${SHOAL_COACD_FOLDER}/${coacd_file}")
    message(STATUS "Building without CoACD; to add it, run: pip install --no-deps --target "
                   "${SHOAL_COACD_FOLDER} coacd==${coacd_version}")
  elseif(PROJECT_IS_TOP_LEVEL)
    install(DIRECTORY "${SHOAL_COACD_FOLDER}/" DESTINATION "${CMAKE_INSTALL_LIBDIR}/shoal"
            FILES_MATCHING PATTERN "*.so*" PATTERN LICENSE PATTERN __pycache__ EXCLUDE
            PATTERN bin EXCLUDE)
  endif()
endif()

list(TRANSFORM coacd_places REPLACE "(.+)" "\"\\1\"")
list(JOIN coacd_places ", " coacd_places)
file(CONFIGURE OUTPUT generated/coacd_places.h @ONLY CONTENT
     "#define SHOAL_COACD_VERSION \"@coacd_version@\"\n#define SHOAL_COACD_PLACES @coacd_places@\n")
target_include_directories(libshoal PRIVATE "${PROJECT_BINARY_DIR}/generated")
target_include_directories(shoal-isolated PRIVATE "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(libshoal PRIVATE ${CMAKE_DL_LIBS})
