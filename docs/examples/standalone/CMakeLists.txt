cmake_minimum_required(VERSION 3.20)
project(vignette CXX)

set(GPU_BACKEND cuda CACHE STRING "cuda, opencl or cpu")
find_package(ferry REQUIRED COMPONENTS ${GPU_BACKEND})

add_executable(vignette main.cpp)
target_link_libraries(vignette PRIVATE ferry::${GPU_BACKEND})
ferry_add_kernels(vignette BACKEND ${GPU_BACKEND} SOURCES vignette.cpp)
