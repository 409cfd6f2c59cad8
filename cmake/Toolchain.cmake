# The interpreter needs their guaranteed tail calls and `preserve_none`.
set(least_version_of_GNU 16)
set(least_version_of_Clang 22)
if(NOT CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL "${least_version_of_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "Carmine needs GCC 16 or Clang 22, not ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

add_compile_options(
  -Wall -Wextra -Wno-missing-field-initializers
  -fno-strict-aliasing # Frames, code and object headers are words that are read as several types.
  -fno-math-errno
  -ffp-contract=off # A fused multiply and add rounds differently from Ruby.
  -fPIC -fno-semantic-interposition -fvisibility-inlines-hidden # One set of objects serves the shared library too.
  -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)
