# A folder of stdlib/ that has a module.cmake is a module: a shared object in lib/carmine, which its `require` opens.
# It takes the runtime, the C++ library and the unwinder from the executable, so the process has one of each.
file(GLOB module_descriptions CONFIGURE_DEPENDS stdlib/*/module.cmake)
list(TRANSFORM module_descriptions REPLACE "module\\.cmake$" "" OUTPUT_VARIABLE carmine_module_folders)

# The module of every source in stdlib/NAME. It links the libraries that follow.
function(carmine_module name)
  set(target carmine_module_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS stdlib/${name}/*.cpp)
  add_library(${target} MODULE ${sources})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE ${ARGN} m c gcc)
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/carmine
    LINK_OPTIONS "-nodefaultlibs;LINKER:--gc-sections,--wrap=_Unwind_Resume")
  set_property(GLOBAL APPEND PROPERTY carmine_modules ${target})
endfunction()

foreach(description IN LISTS module_descriptions)
  include(${description})
endforeach()

# Makes the executable `target` keep and export just what the modules use. Exporting everything would slow start-up.
function(carmine_host_modules target)
  get_property(modules GLOBAL PROPERTY carmine_modules)
  list(TRANSFORM modules REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
  set(list ${PROJECT_BINARY_DIR}/${target}_exports)
  add_custom_command(
    OUTPUT ${list}.list ${list}.ld
    COMMAND ${CMAKE_COMMAND} -Dnm=${CMAKE_NM} "-Dmodules=${files}" -Doutput=${list}
            -P ${PROJECT_SOURCE_DIR}/cmake/ListExports.cmake
    DEPENDS ${modules} ${PROJECT_SOURCE_DIR}/cmake/ListExports.cmake
    COMMENT "Listing what the modules use"
    VERBATIM)
  target_link_options(${target} PRIVATE LINKER:--dynamic-list=${list}.list ${list}.ld)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${list}.list ${list}.ld)
  add_custom_target(${target}_exports DEPENDS ${list}.list ${list}.ld)
  add_dependencies(${target} ${target}_exports)
endfunction()
