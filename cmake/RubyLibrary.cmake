# Stages the pure-Ruby part of Ruby's library and its bundled gems in lib/ruby, and its commands in lib/carmine/bin.
set(CARMINE_RUBY_LIBRARY "" CACHE PATH "Where to take the library from: a Ruby 4.0.6's prefix, or its release archive")
set(CARMINE_RUBY_ARCHIVE_URL https://cache.ruby-lang.org/pub/ruby/4.0/ruby-4.0.6.tar.gz
    CACHE STRING "Where to download the release archive from, if there is no other source. Empty for no download.")
set(archive_hash 837d299e8f7ddf2be31a229a7a7e019d354979825117989acb3b32b1a9be262a)

file(GLOB_RECURSE own_library_files CONFIGURE_DEPENDS library/*)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/lib/ruby/4.0.0
  COMMAND ${CMAKE_COMMAND} -Dsource=${CARMINE_RUBY_LIBRARY} -Dprefix=${PROJECT_BINARY_DIR}
          -Darchive_url=${CARMINE_RUBY_ARCHIVE_URL} -Darchive_hash=${archive_hash}
          -P ${PROJECT_SOURCE_DIR}/cmake/StageLibrary.cmake
  DEPENDS cmake/StageLibrary.cmake tools/finish_library.rb ${own_library_files}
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

# The rest needs RubyGems, and so the new executable. The builder's own Ruby settings are kept from it.
set_property(TARGET carmine APPEND PROPERTY LINK_DEPENDS ${PROJECT_BINARY_DIR}/library_precompiled)
add_custom_command(
  TARGET carmine POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E env --unset=RUBYOPT --unset=RUBYLIB --unset=BUNDLER_SETUP
          $<TARGET_FILE:carmine> ${PROJECT_SOURCE_DIR}/tools/finish_library.rb
  VERBATIM)
