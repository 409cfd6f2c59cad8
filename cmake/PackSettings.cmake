# CPack reads this once for each kind of package.
if(CPACK_GENERATOR STREQUAL "DEB")
  # /usr/lib/ruby is the system Ruby's.
  set(CPACK_PACKAGING_INSTALL_PREFIX /opt/carmine)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/LinkIntoUsr.cmake)
endif()
