cmake_minimum_required(VERSION 3.25)
project(carmine VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(CARMINE_TESTS "Build the tests" OFF)
option(CARMINE_FUZZERS "Link the fuzz targets with libFuzzer" OFF)
option(CARMINE_PRECOMPILE_HEADERS "Precompile the headers that most files include" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/Modules.cmake)

carmine_layer(support)
carmine_layer(frontend carmine_support)
carmine_layer(compiler carmine_frontend)
include(cmake/Package.cmake)
include(cmake/Precompilation.cmake)
include(cmake/BuiltInData.cmake)
carmine_layer(vm carmine_compiler carmine_data PkgConfig::gc PkgConfig::gmp Boost::context Threads::Threads)
carmine_layer(core carmine_vm PkgConfig::oniguruma)
carmine_layer(stdlib carmine_core ${CMAKE_DL_LIBS})
carmine_layer(embed carmine_stdlib)
target_include_directories(carmine_embed PUBLIC embed/include)
carmine_tune_interpreter()

if(CARMINE_PRECOMPILE_HEADERS)
  target_precompile_headers(carmine_core PRIVATE <algorithm> <chrono> <cmath> <string> vm/binding.h vm/calls/call.h)
  target_precompile_headers(carmine_stdlib REUSE_FROM carmine_core)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(carmine ${cli_sources})
# mimalloc replaces malloc for the whole process, so only our own executable links it.
target_link_libraries(carmine PRIVATE ${mimalloc_library} carmine_embed)
# Loading a shared C++ library and relocating would double the start-up time.
target_link_options(carmine PRIVATE -static-libstdc++ -static-libgcc -no-pie)
set_target_properties(carmine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
carmine_host_modules(carmine)

include(cmake/RubyLibrary.cmake)
include(cmake/Install.cmake)

if(CARMINE_TESTS)
  enable_testing()
  add_subdirectory(test)
  add_executable(bench_front_end bench/front_end.cpp)
  target_link_libraries(bench_front_end PRIVATE ${mimalloc_library} carmine_compiler)
  add_executable(outline examples/outline/outline.cpp)
  target_link_libraries(outline PRIVATE carmine::frontend)
endif()
