cmake_minimum_required(VERSION 3.19)
project(c_consumer C)
find_package(fragpool 0.2 REQUIRED)

foreach(kind c c_static)
  add_executable(with_${kind} ../../../examples/from_c.c)
  target_link_libraries(with_${kind} PRIVATE fragpool::${kind})
endforeach()
