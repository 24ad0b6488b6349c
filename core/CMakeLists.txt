add_library(warplight_core STATIC
  chain.cpp chain_text.cpp colour_space.cpp format.cpp gathering.cpp image.cpp number_input.cpp
  operation.cpp parameter.cpp plan.cpp pool.cpp stage.cpp text.cpp)
target_link_libraries(warplight_core PUBLIC warplight_options)
