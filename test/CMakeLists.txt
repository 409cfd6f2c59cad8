find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_test.cpp)
list(FILTER unit_tests EXCLUDE REGEX /test/embed/)
add_executable(carmine_tests ${unit_tests})
target_link_libraries(carmine_tests PRIVATE carmine_embed GTest::gtest_main)
gtest_discover_tests(carmine_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)

# These see only what a host does.
file(GLOB embedding_tests CONFIGURE_DEPENDS embed/*_test.cpp)
add_executable(carmine_embedding_tests ${embedding_tests})
target_link_libraries(carmine_embedding_tests PRIVATE carmine::carmine GTest::gtest_main)
gtest_discover_tests(carmine_embedding_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)

add_executable(carmine_examiner corpus/examiner.cpp)
target_link_libraries(carmine_examiner PRIVATE carmine_compiler)

# bin/fuzz links these with libFuzzer. Other builds only compile them.
foreach(name source_fuzzer precompiled_fuzzer engine_fuzzer)
  if(CARMINE_FUZZERS)
    add_executable(${name} fuzz/${name}.cpp)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT fuzz/${name}.cpp)
  endif()
  target_link_libraries(${name} PRIVATE carmine_compiler)
endforeach()
target_link_libraries(engine_fuzzer PRIVATE carmine_embed)
target_compile_definitions(engine_fuzzer PRIVATE
  CARMINE_BUILD="${PROJECT_BINARY_DIR}" CARMINE_FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/fuzz")
add_dependencies(engine_fuzzer carmine_library)

# The VM parses nothing, and counting the interpreter's branches would only slow every input down.
if(CARMINE_FUZZERS)
  foreach(layer support frontend compiler core stdlib)
    target_compile_options(carmine_${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()

add_test(NAME frontend/package
         COMMAND ${CMAKE_COMMAND} -Dsource=${PROJECT_SOURCE_DIR} -Dbuild=${PROJECT_BINARY_DIR} "-Dgenerator=${CMAKE_GENERATOR}"
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/frontend/package_test.cmake)

file(GLOB_RECURSE ruby_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.rb)
foreach(path IN LISTS ruby_tests)
  add_test(NAME ${path} COMMAND carmine -r ./test/support/testing.rb test/${path} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${path} PROPERTIES TIMEOUT 120 ENVIRONMENT LC_ALL=C.UTF-8)
endforeach()

if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  # It faults on purpose, and expects Carmine's report rather than ASan's.
  set_tests_properties(core/process/crash_report_test.rb PROPERTIES
    ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::handle_segv=0)
  # These are about what is installed. The first three link it into hosts that lack the sanitizers' runtime, and the last
  # finds the build folder's name in its debugging information.
  set_tests_properties(frontend/package embed/manual_test.rb embed/package_test.rb install/moving_test.rb PROPERTIES DISABLED ON)
endif()
