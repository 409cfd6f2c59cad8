# Copies Ruby's library to `prefix`/lib/ruby from `source`, which is an installation or the release archive. Without
# one, it gets conda-forge's Ruby, or else the archive at `archive_url`. tools/finish_library.rb does the rest.
cmake_minimum_required(VERSION 4.4)

set(library ${prefix}/lib/ruby/4.0.0)
set(gem_home ${prefix}/lib/ruby/gems/4.0.0)
set(commands ${prefix}/lib/carmine/bin)
set(release ${prefix}/ruby_release)
if("$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(cache $ENV{HOME}/.cache/carmine)
else()
  set(cache $ENV{XDG_CACHE_HOME}/carmine)
endif()

# Nothing that was compiled for CRuby, or describes its build, is taken.
set(only_ruby REGEX "\\.(so|o|a|gem)$" EXCLUDE REGEX "/4\\.0\\.0/[a-z0-9_]+-linux[a-z-]*$" EXCLUDE
              REGEX "/gems/[^/]+/(ext|exts\\.mk)$" EXCLUDE)
# Off CRuby, Fiddle requires this file, which needs the ffi gem. Our extension answers to its name.
list(APPEND only_ruby REGEX "/fiddle/ffi_backend\\.rb$" EXCLUDE)

# Sets `source`, unless there is none to be had.
function(obtain_source)
  find_program(micromamba micromamba NO_CACHE)
  if(micromamba AND NOT EXISTS ${cache}/cruby/lib/ruby/4.0.0)
    execute_process(COMMAND ${micromamba} create --yes --quiet --prefix ${cache}/cruby --channel conda-forge ruby=4.0.6
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
  if(EXISTS ${cache}/cruby/lib/ruby/4.0.0)
    set(source ${cache}/cruby)
  elseif(archive_url)
    download_archive()
  endif()
  return(PROPAGATE source)
endfunction()

# EXPECTED_HASH would end the build when there is no network.
function(download_archive)
  set(archive ${cache}/ruby-4.0.6.tar.gz)
  if(NOT EXISTS ${archive})
    message(NOTICE "Downloading ${archive_url}")
    set(part ${prefix}/ruby_release.part)
    file(DOWNLOAD ${archive_url} ${part} STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 30)
    list(POP_FRONT status failed)
    if(failed)
      file(REMOVE ${part})
      message(NOTICE "The download failed: ${status}")
      return()
    endif()
    file(SHA256 ${part} hash)
    if(NOT hash STREQUAL archive_hash)
      file(REMOVE ${part})
      message(FATAL_ERROR "${archive_url} has the SHA-256 ${hash}, not ${archive_hash}.")
    endif()
    file(MAKE_DIRECTORY ${cache})
    file(COPY_FILE ${part} ${archive})
    file(REMOVE ${part})
  endif()
  set(source ${archive} PARENT_SCOPE)
endfunction()

function(stage_installation)
  if(NOT EXISTS ${source}/lib/ruby/4.0.0)
    message(FATAL_ERROR "${source} is neither the prefix of a Ruby 4.0 installation nor a release archive.")
  endif()
  foreach(part gems specifications)
    file(COPY ${source}/lib/ruby/gems/4.0.0/${part} DESTINATION ${gem_home} ${only_ruby})
  endforeach()

  # conda keeps a package's licences beside its download, not in the prefix.
  file(GLOB licences ${source}/share/doc/ruby*/COPYING* ${source}/share/licenses/ruby/*)
  file(GLOB records ${source}/conda-meta/ruby-4*.json)
  foreach(record IN LISTS records)
    file(READ ${record} json)
    string(JSON package GET "${json}" extracted_package_dir)
    file(GLOB licences ${package}/info/licenses/*)
  endforeach()
  file(COPY ${licences} ${source}/lib/ruby/4.0.0 DESTINATION ${prefix}/lib/ruby ${only_ruby})
endfunction()

# The archive stays unpacked in `release` until its gemspecs have been read.
function(stage_archive)
  file(ARCHIVE_EXTRACT INPUT ${source} DESTINATION ${release}/archive)
  file(GLOB tree ${release}/archive/*)
  if(NOT EXISTS "${tree}/lib/rubygems.rb")
    message(FATAL_ERROR "${source} is not a release archive of Ruby.")
  endif()

  file(GLOB gems ${tree}/gems/*.gem)
  foreach(gem IN LISTS gems)
    cmake_path(GET gem STEM LAST_ONLY name)
    file(ARCHIVE_EXTRACT INPUT ${gem} DESTINATION ${release}/${name})
    file(ARCHIVE_EXTRACT INPUT ${release}/${name}/data.tar.gz DESTINATION ${release}/gems/${name})
    file(COPY ${release}/gems/${name} DESTINATION ${gem_home}/gems ${only_ruby})
  endforeach()

  # An extension's lib folder holds files for the folder that its feature is in: ext/io/console/lib is for io/.
  file(GLOB halves RELATIVE ${tree}/ext ${tree}/ext/*/lib ${tree}/ext/*/*/lib)
  list(FILTER halves EXCLUDE REGEX "^(-test-|win32)")
  foreach(half IN LISTS halves)
    string(REGEX REPLACE "[^/]+/lib$" "" folder ${half})
    file(COPY ${tree}/ext/${half}/ DESTINATION ${library}/${folder} ${only_ruby})
  endforeach()

  file(GLOB licences ${tree}/COPYING ${tree}/BSDL ${tree}/LEGAL)
  file(COPY ${licences} DESTINATION ${prefix}/lib/ruby)
  file(COPY ${tree}/lib/ DESTINATION ${library} ${only_ruby} PATTERN *.gemspec EXCLUDE)
endfunction()

file(MAKE_DIRECTORY ${commands})
file(CREATE_LINK ../../../bin/carmine ${commands}/ruby SYMBOLIC)

if(NOT source)
  obtain_source()
endif()
if(NOT source)
  message(NOTICE "Building without Ruby's library: `require \"optparse\"` and the like will fail. To get it, install "
                 "micromamba, or configure with -DCARMINE_RUBY_LIBRARY=<ruby-4.0.6.tar.gz, or the prefix of a Ruby 4.0.6>.")
  return()
endif()

# Without its `gem` command, the library counts as unfinished.
file(REMOVE_RECURSE ${commands}/gem ${release})
if(EXISTS ${source} AND NOT IS_DIRECTORY ${source})
  stage_archive()
else()
  stage_installation()
endif()
# COPY would skip a file that has the same time as the one that it replaces.
file(GLOB_RECURSE own_files RELATIVE ${CMAKE_CURRENT_LIST_DIR}/../library ${CMAKE_CURRENT_LIST_DIR}/../library/*)
foreach(name IN LISTS own_files)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/../library/${name} ${library}/${name} COPYONLY)
endforeach()
file(TOUCH_NOCREATE ${library})
