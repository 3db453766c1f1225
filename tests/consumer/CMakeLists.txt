# A user's project. It takes tseg from an installed package, or from the git URL in TSEG_URL.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(TSEG_URL)
  include(FetchContent)
  FetchContent_Declare(tseg GIT_REPOSITORY ${TSEG_URL} GIT_TAG ${TSEG_TAG})
  FetchContent_MakeAvailable(tseg)
else()
  find_package(tseg REQUIRED)
endif()

add_executable(consumer main.cpp other.cpp)
target_link_libraries(consumer PRIVATE tseg::tseg)

add_executable(consumer_of_compiled EXCLUDE_FROM_ALL main.cpp other.cpp)
target_link_libraries(consumer_of_compiled PRIVATE tseg::compiled)
