# The flags that every target is built with.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# With the checkout as its base, ccache shares objects among checkouts and among the folders in
# build/. It needs the sloppiness to keep what is compiled with a precompiled header.
find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# Precompiles the standard headers that nearly every file reads, and the target's further ones. None
# of the project's own is among them, so that an edit never rebuilds a whole target.
function(precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <stop_token> <string> <variant> <vector> ${ARGN})
endfunction()

add_library(warplight_options INTERFACE)
target_include_directories(warplight_options INTERFACE ${PROJECT_SOURCE_DIR})

# No implicit contraction on either processor, so that one definition gives the same bits on both.
# Dropping errno and traps changes no result, and lets the compiler vectorise clamps and roots.
set(cxx_flags -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno -fno-trapping-math)
# CMake 3.25.1 does not know CUDA_STANDARD 20.
set(cuda_flags -std=c++20 -fmad=false --expt-relaxed-constexpr -Xcompiler=-Wall,-ffp-contract=off)
# Nothing replaces our functions at load time, so they may be inlined in a shared library too.
list(APPEND cxx_flags -fno-semantic-interposition)
if(WARPLIGHT_WARNINGS_AS_ERRORS)
  list(APPEND cxx_flags -Werror)
  list(APPEND cuda_flags -Werror=all-warnings)
endif()
if(WARPLIGHT_SANITIZERS)
  list(APPEND cxx_flags -fsanitize=${WARPLIGHT_SANITIZERS} -fno-sanitize-recover=all)
  target_link_options(warplight_options INTERFACE -fsanitize=${WARPLIGHT_SANITIZERS})
endif()
target_compile_options(warplight_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
