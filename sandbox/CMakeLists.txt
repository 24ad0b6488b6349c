add_library(warplight_sandbox STATIC channel.cpp guarded_runs.cpp host_function.cpp)
target_link_libraries(warplight_sandbox PUBLIC warplight_kernels ${CMAKE_DL_LIBS})

# The child process in which the user's code first runs. It lies beside the library, or among the programs.
add_executable(warplight-sandbox main.cpp)
target_link_libraries(warplight-sandbox PRIVATE warplight_sandbox)
