# What `find_package(carmine)` reads. Either part may be installed without the other.
include(${CMAKE_CURRENT_LIST_DIR}/engine.cmake OPTIONAL)
include(${CMAKE_CURRENT_LIST_DIR}/frontend.cmake OPTIONAL)
get_filename_component(carmine_INSTALLATION ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
