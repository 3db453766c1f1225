tseg_require(benchmark)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  tseg_add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE benchmark::benchmark_main)
endforeach()
