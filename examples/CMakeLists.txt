# The examples, as a project of their own that uses an installed profkit.
cmake_minimum_required(VERSION 3.25)
project(profkit_examples LANGUAGES C CXX)

find_package(profkit 0.1 REQUIRED)
set(LIBRARY profkit::profkit CACHE STRING "profkit::profkit, which is shared, or profkit::static")

add_executable(merge merge.c)
target_link_libraries(merge PRIVATE ${LIBRARY})

add_executable(in_memory in_memory.c)
target_link_libraries(in_memory PRIVATE ${LIBRARY})

add_executable(hottest hottest.cpp)
target_link_libraries(hottest PRIVATE ${LIBRARY})
