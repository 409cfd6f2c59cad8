# What `find_package(carmine)` offers: the front end, which needs no other library.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/carmine)
foreach(name support frontend)
  target_compile_features(carmine_${name} PUBLIC cxx_std_20)
  set_target_properties(carmine_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(TARGET carmine_${name} PROPERTY INTERFACE_INCLUDE_DIRECTORIES
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/frontend/include>)
endforeach()

install(TARGETS carmine_support carmine_frontend EXPORT carmine COMPONENT frontend
        ARCHIVE COMPONENT frontend
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${CMAKE_INSTALL_INCLUDEDIR}/carmine)
install(FILES frontend/include/carmine/frontend.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/carmine COMPONENT frontend)
foreach(header frontend/ast.h frontend/diagnostic.h frontend/nodes.h frontend/parse.h frontend/scope.h frontend/source.h
               frontend/line_loop.h frontend/lexer/token.h support/arena.h support/encoding.h support/utf8.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/carmine/${folder} COMPONENT frontend)
endforeach()

install(EXPORT carmine NAMESPACE carmine:: FILE carmine-config.cmake DESTINATION ${package_folder} COMPONENT frontend)
write_basic_package_version_file(carmine-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/carmine-config-version.cmake DESTINATION ${package_folder} COMPONENT frontend)
