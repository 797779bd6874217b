cmake_minimum_required(VERSION 3.21)

get_filename_component(btlang_root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${btlang_root}/Cargo.toml" btlang_version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" btlang_version "${btlang_version}")
project(btlang VERSION ${btlang_version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(BTLANG_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED DOC "Cargo, of Rust 1.95 or later")
set(BTLANG_RUST_TARGET "" CACHE STRING "Rust's name for the target, when cross-compiling")
set(BTLANG_CARGO_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
option(BTLANG_TESTS "Build the tests and the examples, which need doctest" OFF)

if(CMAKE_CROSSCOMPILING AND NOT BTLANG_RUST_TARGET)
  message(FATAL_ERROR "To cross-compile, set BTLANG_RUST_TARGET, as to aarch64-unknown-linux-gnu.")
endif()

# What Cargo calls the libraries, and what Rust's standard library needs of the system.
set(btlang_static "${CMAKE_STATIC_LIBRARY_PREFIX}btlang_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
  set(btlang_shared btlang_c.dll)
  if(MSVC)
    set(btlang_import btlang_c.dll.lib)
  else()
    set(btlang_import libbtlang_c.dll.a)
  endif()
  set(btlang_system kernel32 ntdll userenv ws2_32 dbghelp)
  set(btlang_shared_folder "${CMAKE_INSTALL_BINDIR}")
else()
  set(btlang_shared "libbtlang_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
  if(APPLE)
    set(btlang_system "-framework CoreFoundation" "-framework CoreServices")
  else()
    # One of its crates has assembly without the note that spares a program an executable stack.
    set(btlang_system pthread m ${CMAKE_DL_LIBS} -Wl,-z,noexecstack)
  endif()
  set(btlang_shared_folder "${CMAKE_INSTALL_LIBDIR}")
endif()

get_filename_component(built "${BTLANG_CARGO_DIR}/${BTLANG_RUST_TARGET}/release" ABSOLUTE)
set(libraries ${btlang_static} ${btlang_shared} ${btlang_import})
list(TRANSFORM libraries PREPEND "${built}/")
add_custom_target(btlang_cargo ALL
  # Cargo would warn that it cannot reach Make's jobs.
  COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MFLAGS
          "${BTLANG_CARGO}" build --release --locked --package btlang-c --target-dir "${BTLANG_CARGO_DIR}"
          "$<$<BOOL:${BTLANG_RUST_TARGET}>:--target=${BTLANG_RUST_TARGET}>"
  WORKING_DIRECTORY "${btlang_root}"
  BYPRODUCTS ${libraries}
  COMMAND_EXPAND_LISTS USES_TERMINAL)

include(cmake/btlang-targets.cmake)
btlang_add_targets("${PROJECT_SOURCE_DIR}/include" "${built}" "${built}" GLOBAL)
add_dependencies(btlang::btlang btlang_cargo)
add_dependencies(btlang::shared btlang_cargo)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/btlang")
configure_package_config_file(cmake/btlang-config.cmake.in btlang-config.cmake
  INSTALL_DESTINATION "${package_folder}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR btlang_shared_folder)
write_basic_package_version_file(btlang-config-version.cmake COMPATIBILITY SameMinorVersion)

# Relative to itself, so that it holds wherever it is installed or moved.
file(RELATIVE_PATH btlang_includes "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM btlang_system REPLACE "^([^-].*)" "-l\\1" OUTPUT_VARIABLE btlang_flags)
list(JOIN btlang_flags " " btlang_flags)
configure_file(cmake/btlang.pc.in btlang.pc @ONLY)

install(FILES include/btlang.h include/btlang.hpp TYPE INCLUDE)
install(FILES "${built}/${btlang_static}" TYPE LIB)
install(PROGRAMS "${built}/${btlang_shared}" DESTINATION "${btlang_shared_folder}")
if(btlang_import)
  install(FILES "${built}/${btlang_import}" TYPE LIB)
endif()
install(FILES cmake/btlang-targets.cmake "${PROJECT_BINARY_DIR}/btlang-config.cmake"
              "${PROJECT_BINARY_DIR}/btlang-config-version.cmake" DESTINATION "${package_folder}")
install(FILES "${PROJECT_BINARY_DIR}/btlang.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(BTLANG_TESTS)
  enable_language(CXX)
  enable_testing()
  add_subdirectory(tests)
endif()
