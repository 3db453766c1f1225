tseg_require(benchmark)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  # With the headers alone, as most users build.
  add_executable(bench_${name} ${source})
  tseg_set_own_flags(bench_${name})
  target_link_libraries(bench_${name} PRIVATE tseg::io benchmark::benchmark_main)
endforeach()
