cmake_minimum_required(VERSION 3.25)
project(outline LANGUAGES CXX)

find_package(carmine REQUIRED)
add_executable(outline outline.cpp)
target_link_libraries(outline PRIVATE carmine::frontend)
