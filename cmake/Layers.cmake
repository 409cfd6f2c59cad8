# The library `carmine_NAME`, of every source in the folder NAME but those of modules. It links the libraries that follow.
function(carmine_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  foreach(folder IN LISTS carmine_module_folders)
    file(GLOB_RECURSE module_sources ${folder}*.cpp)
    list(REMOVE_ITEM sources ${module_sources})
  endforeach()
  add_library(carmine_${name} STATIC ${sources})
  add_library(carmine::${name} ALIAS carmine_${name})
  target_include_directories(carmine_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(carmine_${name} PUBLIC ${ARGN})
endfunction()

# A handler's loops run once or twice, so unrolling them only makes it longer.
function(carmine_tune_interpreter)
  file(GLOB sources vm/interpreter/*.cpp vm/calls/*.cpp)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-fno-unroll-loops;-fno-tree-vectorize;-fno-stack-protector")
endfunction()
