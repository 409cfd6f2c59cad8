# The compiled prelude and the table of built-in names, as the library `carmine_data`.
add_executable(carmine_bake tools/bake.cpp)
target_link_libraries(carmine_bake PRIVATE carmine_compiler)

file(GLOB_RECURSE baked_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  core/*.rb stdlib/*.rb vm/*.cpp vm/*.h core/*.cpp core/*.h stdlib/*.cpp stdlib/*.h embed/*.cpp cli/*.cpp)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/built_in_data.cpp
  COMMAND carmine_bake ${PROJECT_BINARY_DIR}/built_in_data ${baked_sources}
  DEPENDS carmine_bake ${baked_sources}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Compiling the prelude")
add_library(carmine_data STATIC ${PROJECT_BINARY_DIR}/built_in_data.cpp)
