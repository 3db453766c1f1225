tseg_require(CLI11 fmt)

# The program's own files do not link tseg::compiled, so that they need not wait for it to be built.
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS cli/*/*.cpp)
add_library(tseg_commands OBJECT ${program_sources})
tseg_set_own_flags(tseg_commands)
target_link_libraries(tseg_commands PRIVATE tseg::io CLI11::CLI11 fmt::fmt)
target_compile_definitions(tseg_commands PRIVATE TSEG_COMPILED)
set_source_files_properties(cli/common/command.cpp PROPERTIES COMPILE_DEFINITIONS TSEG_VERSION="${PROJECT_VERSION}")
# Nearly every file needs these, and they take a quarter of the build if each parses them again.
target_precompile_headers(tseg_commands PRIVATE <fmt/format.h> <tseg/io/json.hpp> <tseg/io/plot_segments.hpp>
                          <tseg/io/series_groups.hpp> <tseg/search.hpp>)
# These neither read nor search.
set_source_files_properties(
  cli/common/cluster_report.cpp cli/common/command.cpp cli/common/file_guard.cpp cli/fuzzy/command.cpp
  cli/common/quantities.cpp cli/segment/command.cpp cli/segment/default_options.cpp cli/segment/near_misses.cpp cli/segment/path.cpp
  cli/segment/print.cpp PROPERTIES COMPILE_OPTIONS "${tseg_quick_build}")

tseg_add_executable(tseg_program cli/main.cpp)
target_link_libraries(tseg_program PRIVATE tseg_commands)
set_target_properties(tseg_program PROPERTIES OUTPUT_NAME tseg RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Each example is also a test, and writes its plots to the folder that it runs in.
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  get_filename_component(name ${source} NAME_WE)
  tseg_add_executable(example_${name} ${source})
  target_compile_options(example_${name} PRIVATE ${tseg_quick_build})
  tseg_share_headers(examples example_${name} <tseg/tseg.hpp> <tseg/io/chart.hpp>)
  if(TSEG_BUILD_TESTS)
    add_test(NAME example_${name} COMMAND example_${name})
  endif()
endforeach()
