# A copy, since the headers beside it are this machine's, which a cross-compiler must not find.
find_file(DOCTEST doctest/doctest.h PATHS /usr/include REQUIRED)
configure_file("${DOCTEST}" include/doctest/doctest.h COPYONLY)
include_directories(SYSTEM "${CMAKE_CURRENT_BINARY_DIR}/include")

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Or warnings in our headers would be hidden.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
if(NOT MSVC)
  # The tests and the manual's examples check with `assert` in every kind of build.
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -UNDEBUG)
endif()

# add_program(NAME LIBRARY SOURCES... [ARGUMENTS ...])
function(add_program name library)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" ARGUMENTS)
  add_executable(${name} ${given_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${library})
  add_test(NAME ${name} COMMAND ${name} ${given_ARGUMENTS})
endfunction()

add_program(cpp btlang::shared main.cpp breaking.cpp crowds.cpp leaves.cpp moving.cpp programs.cpp values.cpp)
add_program(abi btlang::shared abi.c)
add_program(scenario btlang::btlang scenario.cpp ARGUMENTS "${btlang_root}/tests/scenario")

add_program(robot btlang::shared ../examples/robot/main.cpp ARGUMENTS "${PROJECT_SOURCE_DIR}/examples/robot/patrol.bt")
set_tests_properties(robot PROPERTIES PASS_REGULAR_EXPRESSION
  "kitchen.driving to the cellar.stopped on the way to the cellar.My battery is low..driving to the dock.arrived at the dock.$")

# Each block of C or C++ in the manual is a whole program.
include(blocks.cmake)
foreach(language c cpp)
  set(page "${btlang_root}/docs/${language}.md")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
  write_blocks("${page}" ${language} "${CMAKE_CURRENT_BINARY_DIR}" sources)
  foreach(source ${sources})
    get_filename_component(name "${source}" NAME_WE)
    add_program(manual-${name} btlang::shared "${source}")
  endforeach()
endforeach()

# Each case in mistakes.cpp must fail to compile, with the words that its line ends with.
if(NOT MSVC)
  file(STRINGS mistakes.cpp cases REGEX "CASE == ")
  foreach(case ${cases})
    string(REGEX MATCH "CASE == ([0-9]+) +// (.*)" _ "${case}")
    add_test(NAME mistake-${CMAKE_MATCH_1} COMMAND "${CMAKE_CXX_COMPILER}" -std=c++17 -fsyntax-only
      "-I${PROJECT_SOURCE_DIR}/include" -DCASE=${CMAKE_MATCH_1} "${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp")
    set_tests_properties(mistake-${CMAKE_MATCH_1} PROPERTIES PASS_REGULAR_EXPRESSION "assert[a-z]* failed[^\n]*${CMAKE_MATCH_2}")
  endforeach()
endif()
