cmake_minimum_required(VERSION 3.25)
project(CountBlobs CXX)

find_package(Warplight REQUIRED)
add_executable(count_blobs count_blobs.cpp)
target_link_libraries(count_blobs PRIVATE Warplight::Warplight)
