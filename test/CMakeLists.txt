find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(carmine_tests ${unit_tests})
target_link_libraries(carmine_tests PRIVATE carmine_embed GTest::gtest_main)
gtest_discover_tests(carmine_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)

file(GLOB_RECURSE ruby_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.rb)
foreach(path IN LISTS ruby_tests)
  add_test(NAME ${path} COMMAND carmine -r ./test/support/testing.rb test/${path} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${path} PROPERTIES TIMEOUT 120 ENVIRONMENT LC_ALL=C.UTF-8)
endforeach()
