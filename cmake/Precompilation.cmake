# A precompiled file is read only by the front end and compiler that wrote it, which a hash of their sources tells.
file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS support/* frontend/* compiler/*)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/compiler_fingerprint.cpp
  COMMAND ${CMAKE_COMMAND} "-Dsources=${compiler_sources}" -Doutput=${PROJECT_BINARY_DIR}/compiler_fingerprint.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/Fingerprint.cmake
  DEPENDS ${compiler_sources}
  COMMENT "Hashing the compiler"
  VERBATIM)
target_sources(carmine_compiler PRIVATE ${PROJECT_BINARY_DIR}/compiler_fingerprint.cpp)

add_executable(carmine_precompile tools/precompile.cpp)
target_link_libraries(carmine_precompile PRIVATE carmine_compiler)
