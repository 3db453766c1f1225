tseg_require(Catch2)

# One program for each folder. Those of cli/ run the tseg program.
foreach(area core model search analysis fuzzy events scenario io cli)
  file(GLOB sources CONFIGURE_DEPENDS ${area}/*.cpp)
  if(NOT sources OR (area STREQUAL "cli" AND NOT TARGET tseg_program))
    continue()
  endif()
  tseg_add_executable(test_${area} ${sources})
  target_link_libraries(test_${area} PRIVATE Catch2::Catch2WithMain)
  target_include_directories(test_${area} PRIVATE .)
  target_compile_definitions(test_${area} PRIVATE TSEG_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
  # Eigen's own checks stay on.
  target_compile_options(test_${area} PRIVATE -O1 -UNDEBUG)
  add_test(NAME ${area} COMMAND test_${area})
endforeach()

if(TARGET test_cli)
  add_dependencies(test_cli tseg_program)
  target_compile_definitions(test_cli PRIVATE TSEG_PROGRAM="$<TARGET_FILE:tseg_program>")
endif()
