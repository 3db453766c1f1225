include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/tseg)

install(DIRECTORY include/tseg TYPE INCLUDE)
install(TARGETS tseg EXPORT tseg-targets)
install(EXPORT tseg-targets NAMESPACE tseg:: DESTINATION ${package_dir})
if(TARGET tseg_io)
  install(TARGETS tseg_io EXPORT tseg-io-targets)
  install(EXPORT tseg-io-targets NAMESPACE tseg:: DESTINATION ${package_dir})
endif()
if(TARGET tseg_program)
  install(TARGETS tseg_program)
endif()

write_basic_package_version_file(tseg-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES .cmake/tseg-config.cmake .cmake/compiled.cmake
              ${PROJECT_BINARY_DIR}/tseg-config-version.cmake DESTINATION ${package_dir})
