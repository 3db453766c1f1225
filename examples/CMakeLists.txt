tseg_require(CLI11 fmt)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS cli/*.cpp)
tseg_add_executable(tseg_program ${program_sources})
target_link_libraries(tseg_program PRIVATE CLI11::CLI11 fmt::fmt)
set_source_files_properties(cli/common/command.cpp PROPERTIES COMPILE_DEFINITIONS TSEG_VERSION="${PROJECT_VERSION}")
# Nearly every file needs these, and they take a quarter of the build if each parses them again.
target_precompile_headers(tseg_program PRIVATE <fmt/format.h> <tseg/io/json.hpp> <tseg/io/plot_segments.hpp>
                          <tseg/io/series_groups.hpp> <tseg/search.hpp>)
set_target_properties(tseg_program PROPERTIES OUTPUT_NAME tseg RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Each example is also a test, and writes its plots to the folder that it runs in.
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  get_filename_component(name ${source} NAME_WE)
  tseg_add_executable(example_${name} ${source})
  if(TSEG_BUILD_TESTS)
    add_test(NAME example_${name} COMMAND example_${name})
  endif()
endforeach()
