# Copies the library from the installation `source`, or else from conda-forge's, to `destination`.
if(NOT source)
  if(DEFINED ENV{XDG_CACHE_HOME})
    set(source $ENV{XDG_CACHE_HOME}/carmine/cruby)
  else()
    set(source $ENV{HOME}/.cache/carmine/cruby)
  endif()
  if(NOT EXISTS ${source}/lib/ruby/4.0.0)
    find_program(micromamba micromamba)
    if(NOT micromamba)
      message(NOTICE "Building without Ruby's library: `require \"optparse\"` and the like will fail. To get it, "
                     "install micromamba, or configure with -DCARMINE_RUBY_LIBRARY=<prefix of a Ruby 4.0.6>.")
      return()
    endif()
    execute_process(COMMAND ${micromamba} create --yes --quiet --prefix ${source} --channel conda-forge ruby=4.0.6
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
endif()

if(NOT EXISTS ${source}/lib/ruby/4.0.0)
  message(FATAL_ERROR "${source} has no lib/ruby/4.0.0: it must be the prefix of a Ruby 4.0 installation.")
endif()

# Nothing that was compiled for CRuby, or describes its build, is taken. The build looks for the last folder copied.
set(only_ruby REGEX "\\.(so|o|a|gem)$" EXCLUDE REGEX "/4\\.0\\.0/[a-z0-9_]+-linux[a-z-]*$" EXCLUDE)
# Off CRuby, Fiddle requires this file, which needs the ffi gem. Our extension answers to its name.
list(APPEND only_ruby REGEX "/fiddle/ffi_backend\\.rb$" EXCLUDE)
foreach(part gems specifications)
  file(COPY ${source}/lib/ruby/gems/4.0.0/${part} DESTINATION ${destination}/gems/4.0.0 ${only_ruby})
endforeach()

# RubyGems would complain, on every run, of each gem whose C extension is missing. For a gem whose extension is a folder
# of our stdlib/, it is told that the extension is built, in the place where it looks on this platform.
cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
file(GLOB gemspecs ${destination}/gems/4.0.0/specifications/*.gemspec)
foreach(gemspec IN LISTS gemspecs)
  file(STRINGS ${gemspec} extensions REGEX "^ *s\\.extensions = ")
  cmake_path(GET gemspec STEM LAST_ONLY gem)
  string(REGEX REPLACE "-[^-]+$" "" name ${gem})
  if(extensions AND IS_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/../stdlib/${name})
    file(WRITE ${destination}/gems/4.0.0/extensions/${processor}-linux/4.0.0-static/${gem}/gem.build_complete "")
  elseif(extensions)
    file(REMOVE ${gemspec})
  endif()
endforeach()

# conda keeps a package's licences beside its download, not in the prefix.
file(GLOB licences ${source}/share/doc/ruby*/COPYING* ${source}/share/licenses/ruby/*)
file(GLOB records ${source}/conda-meta/ruby-4*.json)
foreach(record IN LISTS records)
  file(READ ${record} json)
  string(JSON package GET "${json}" extracted_package_dir)
  file(GLOB licences ${package}/info/licenses/*)
endforeach()
file(COPY ${licences} ${source}/lib/ruby/4.0.0 DESTINATION ${destination} ${only_ruby})
file(TOUCH_NOCREATE ${destination}/4.0.0)
