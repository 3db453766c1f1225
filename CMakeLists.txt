cmake_minimum_required(VERSION 3.22)
project(tseg VERSION 0.2.0 LANGUAGES CXX DESCRIPTION "Time series segmentation")

option(TSEG_BUILD_EXAMPLES "Build the examples and the tseg program" ${PROJECT_IS_TOP_LEVEL})
option(TSEG_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TSEG_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TSEG_IO "Provide tseg::io, which needs fast_float, date and nlohmann-json" ${PROJECT_IS_TOP_LEVEL})
option(TSEG_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(TSEG_FETCH "Download pinned releases of dependencies that are not installed" OFF)
option(TSEG_WERROR "Treat warnings in the project's own programs as errors" OFF)

include(GNUInstallDirs)
include(.cmake/dependencies.cmake)

find_package(Threads REQUIRED)
tseg_require(Eigen3)
add_library(tseg INTERFACE)
add_library(tseg::tseg ALIAS tseg)
target_compile_features(tseg INTERFACE cxx_std_20)
target_include_directories(tseg INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tseg INTERFACE Eigen3::Eigen Threads::Threads)

if(TSEG_IO OR TSEG_BUILD_EXAMPLES OR TSEG_BUILD_TESTS OR TSEG_BUILD_BENCHMARKS)
  tseg_require(FastFloat date nlohmann_json)
  find_package(Iconv REQUIRED)
  add_library(tseg_io INTERFACE)
  add_library(tseg::io ALIAS tseg_io)
  set_target_properties(tseg_io PROPERTIES EXPORT_NAME io)
  target_link_libraries(tseg_io INTERFACE tseg FastFloat::fast_float date::date nlohmann_json::nlohmann_json
                                          Iconv::Iconv)
endif()

# One of the project's own targets. Its flags never reach a user's.
function(tseg_set_own_flags name)
  set_target_properties(${name} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                                           $<$<BOOL:${TSEG_WERROR}>:-Werror>)
    # GCC 12 raises this inside the date library and its own AVX-512 header. Clang's check stays on.
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  endif()
endfunction()

function(tseg_add_executable name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE tseg::io tseg::compiled)
  tseg_set_own_flags(${name})
endfunction()

# For code whose speed does not matter.
set(tseg_quick_build $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)

# The first target of a group precompiles the headers, and the others, which must have its flags, use them too.
function(tseg_share_headers group name)
  if(tseg_first_of_${group})
    target_precompile_headers(${name} REUSE_FROM ${tseg_first_of_${group}})
  else()
    target_precompile_headers(${name} PRIVATE ${ARGN})
    set(tseg_first_of_${group} ${name} PARENT_SCOPE)
  endif()
endfunction()

include(.cmake/compiled.cmake)
tseg_add_compiled(${PROJECT_SOURCE_DIR}/include)
if(PROJECT_IS_TOP_LEVEL)
  tseg_set_own_flags(tseg_compiled)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(TSEG_BUILD_TESTS)
  enable_testing()
endif()
if(TSEG_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(TSEG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(TSEG_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(TSEG_INSTALL)
  include(.cmake/install.cmake)
endif()
