cmake_minimum_required(VERSION 3.21)
project(robot LANGUAGES CXX)

find_package(btlang 0.1 REQUIRED)

add_executable(robot main.cpp)
target_link_libraries(robot PRIVATE btlang::btlang)
