set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

add_compile_options(
  -Wall -Wextra -Wno-missing-field-initializers
  -fno-strict-aliasing # Frames, code and object headers are words that are read as several types.
  -fno-math-errno
  -ffp-contract=off # A fused multiply and add rounds differently from Ruby.
  -fPIC -fno-semantic-interposition -fvisibility-inlines-hidden # One set of objects serves the shared library too.
  -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)
