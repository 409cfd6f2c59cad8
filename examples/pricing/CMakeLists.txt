cmake_minimum_required(VERSION 4.4)
project(pricing LANGUAGES CXX)

find_package(carmine REQUIRED)
add_executable(pricing pricing.cpp)
target_link_libraries(pricing PRIVATE carmine::carmine)
