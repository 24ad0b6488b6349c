add_library(warplight_core STATIC
  text.cpp
  chain/chain.cpp chain/chain_text.cpp chain/number_input.cpp chain/operation.cpp
  chain/parameter.cpp
  image/colour_space.cpp image/format.cpp image/image.cpp image/pool.cpp
  plan/gathering.cpp plan/lowering.cpp plan/plan.cpp plan/stage.cpp)
target_link_libraries(warplight_core PUBLIC warplight_options)
