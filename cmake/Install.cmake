# Installs the executable and what it finds from there. Only `carmine` goes to bin/: the commands whose names any Ruby
# has are in lib/carmine/bin.
include(GNUInstallDirs)

install(CODE [[
  file(GLOB other_ruby "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/ruby/4.0.0/*/rbconfig.rb")
  if(other_ruby)
    message(FATAL_ERROR "${CMAKE_INSTALL_PREFIX} holds another Ruby 4.0, whose library Carmine's would overwrite. "
                        "Choose another folder with --prefix.")
  endif()
]] COMPONENT runtime)

get_property(modules GLOBAL PROPERTY carmine_modules)
install(TARGETS carmine DESTINATION bin COMPONENT runtime)
install(TARGETS ${modules} DESTINATION lib/carmine COMPONENT runtime)
# Permissions are set here, so that they do not depend on the builder's umask.
set(runnable OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/carmine/bin DESTINATION lib/carmine FILE_PERMISSIONS ${runnable}
        COMPONENT runtime)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ruby DESTINATION lib MESSAGE_NEVER COMPONENT runtime
        REGEX "/gems/[^/]+/(bin|exe|libexec)/[^/]+$" PERMISSIONS ${runnable})
install(FILES cli/carmine.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT runtime)
install(FILES LICENSE README.md TYPE DOC COMPONENT runtime)
install(DIRECTORY docs TYPE DOC MESSAGE_NEVER COMPONENT runtime)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME carmine-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}-linux)
set(CPACK_PACKAGE_CONTACT "The Carmine authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Ruby 4.0 interpreter and embeddable engine")
set(CPACK_PACKAGE_DESCRIPTION "Carmine runs Ruby programs, and comes with RubyGems, Bundler, IRB and Rake.
Put /opt/carmine/lib/carmine/bin first on PATH to use it as ruby.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/PackSettings.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION interpreters)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, tzdata")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${runnable})
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
