# Stages the pure-Ruby part of Ruby's library, and its bundled gems, in lib/ruby beside bin/carmine.
set(CARMINE_RUBY_LIBRARY "" CACHE PATH "The prefix of a Ruby 4.0.6 installation to take the library from")

add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/lib/ruby/4.0.0
  COMMAND ${CMAKE_COMMAND} -Dsource=${CARMINE_RUBY_LIBRARY} -Ddestination=${PROJECT_BINARY_DIR}/lib/ruby
          -P ${PROJECT_SOURCE_DIR}/cmake/StageLibrary.cmake
  DEPENDS ${PROJECT_SOURCE_DIR}/cmake/StageLibrary.cmake
  COMMENT "Staging Ruby's library"
  VERBATIM)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/library_precompiled
  COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/lib/ruby
  COMMAND carmine_precompile ${PROJECT_BINARY_DIR}/lib/ruby
  COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/library_precompiled
  DEPENDS carmine_precompile ${PROJECT_BINARY_DIR}/lib/ruby/4.0.0
  COMMENT "Precompiling Ruby's library"
  VERBATIM)
add_custom_target(carmine_library DEPENDS ${PROJECT_BINARY_DIR}/library_precompiled)
add_dependencies(carmine carmine_library)
