# Defines tseg::compiled from the sources beside the headers. An installed package calls this too, so the library is
# always built in the project that links it, with that project's flags and Eigen, and only if something links it.
function(tseg_add_compiled include_folder)
  file(GLOB sources ${include_folder}/tseg/compiled/*.cpp)
  add_library(tseg_compiled STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(tseg::compiled ALIAS tseg_compiled)
  target_link_libraries(tseg_compiled PUBLIC tseg::tseg)
  target_compile_definitions(tseg_compiled PUBLIC TSEG_COMPILED)
  set_target_properties(tseg_compiled PROPERTIES CXX_SCAN_FOR_MODULES OFF)
endfunction()
