# btlang::btlang is the static library, and btlang::shared the shared one. Each brings both headers.
function(btlang_add_targets includes libraries shared_libraries)
  add_library(btlang::btlang STATIC IMPORTED ${ARGN})
  set_target_properties(btlang::btlang PROPERTIES
    IMPORTED_LOCATION "${libraries}/${btlang_static}"
    INTERFACE_LINK_LIBRARIES "${btlang_system}")

  add_library(btlang::shared SHARED IMPORTED ${ARGN})
  set_target_properties(btlang::shared PROPERTIES IMPORTED_LOCATION "${shared_libraries}/${btlang_shared}")
  if(btlang_import)
    set_target_properties(btlang::shared PROPERTIES IMPORTED_IMPLIB "${libraries}/${btlang_import}")
  endif()

  set_target_properties(btlang::btlang btlang::shared PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${includes}"
    INTERFACE_COMPILE_FEATURES "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>")
endfunction()
