# What other projects link: carmine::carmine (shared), carmine::static and carmine::frontend.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/carmine)
set(layer_objects "")
foreach(layer support frontend compiler data vm core stdlib embed)
  list(APPEND layer_objects $<TARGET_OBJECTS:carmine_${layer}>)
endforeach()

add_library(carmine_shared SHARED ${layer_objects})
add_library(carmine::carmine ALIAS carmine_shared)
target_link_libraries(carmine_shared PRIVATE PkgConfig::gc PkgConfig::gmp PkgConfig::oniguruma Boost::context
                                             Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(carmine_shared PRIVATE LINKER:-Bsymbolic-functions)
# It finds Ruby's library and the modules from its own place.
set_target_properties(carmine_shared PROPERTIES
  EXPORT_NAME carmine
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  VERSION ${PROJECT_VERSION})

add_library(carmine_static STATIC ${layer_objects})
add_library(carmine::static ALIAS carmine_static)
set(static_dependencies gc gmp onig boost_context pthread ${CMAKE_DL_LIBS})
target_link_libraries(carmine_static INTERFACE ${static_dependencies})
# A program that holds the engine has to offer the modules what they use.
set(exports $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${package_folder}>/carmine_exports)
target_link_options(carmine_static INTERFACE LINKER:--dynamic-list=${exports}.list ${exports}.ld)
set_target_properties(carmine_static PROPERTIES EXPORT_NAME static)

foreach(target carmine_shared carmine_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME carmine LINKER_LANGUAGE CXX)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/embed/include>)
  add_dependencies(${target} carmine) # Building that completes the library and the modules.
endforeach()

install(TARGETS carmine_shared carmine_static EXPORT engine DESTINATION lib COMPONENT engine INCLUDES DESTINATION include)
install(DIRECTORY embed/include/carmine DESTINATION include COMPONENT engine)
install(FILES ${PROJECT_BINARY_DIR}/carmine_exports.list ${PROJECT_BINARY_DIR}/carmine_exports.ld
        DESTINATION ${package_folder} COMPONENT engine)
list(JOIN static_dependencies " -l" private_libraries)
configure_file(cmake/carmine.pc.in carmine.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/carmine.pc DESTINATION lib/pkgconfig COMPONENT engine)

# The front end needs no other library, and can be installed alone.
foreach(name support frontend)
  target_compile_features(carmine_${name} PUBLIC cxx_std_20)
  set_target_properties(carmine_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(TARGET carmine_${name} PROPERTY INTERFACE_INCLUDE_DIRECTORIES
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/frontend/include>)
endforeach()

install(TARGETS carmine_support carmine_frontend EXPORT frontend DESTINATION lib COMPONENT frontend
        INCLUDES DESTINATION include include/carmine)
install(FILES frontend/include/carmine/frontend.h DESTINATION include/carmine COMPONENT frontend)
foreach(header frontend/ast.h frontend/diagnostic.h frontend/nodes.h frontend/parse.h frontend/scope.h frontend/source.h
               frontend/line_loop.h frontend/lexer/token.h support/arena.h support/encoding.h support/utf8.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/carmine/${folder} COMPONENT frontend)
endforeach()

write_basic_package_version_file(carmine-config-version.cmake COMPATIBILITY SameMinorVersion)
foreach(component engine frontend)
  install(EXPORT ${component} NAMESPACE carmine:: DESTINATION ${package_folder} COMPONENT ${component})
  install(FILES cmake/carmine-config.cmake ${PROJECT_BINARY_DIR}/carmine-config-version.cmake
          DESTINATION ${package_folder} COMPONENT ${component})
endforeach()
