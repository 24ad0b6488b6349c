add_library(warplight_core STATIC
  text.cpp
  chain/chain.cpp chain/chain_text.cpp chain/links.cpp chain/number_input.cpp chain/operation.cpp
  chain/parameter.cpp chain/strokes.cpp
  image/colour_space.cpp image/format.cpp image/image.cpp image/matrix.cpp image/pool.cpp
  image/sensor.cpp
  jpeg/header.cpp jpeg/huffman.cpp jpeg/scan.cpp
  ops/code.cpp ops/colour_codes/convert.cpp ops/distance.cpp ops/masks/lines.cpp
  ops/measuring/components.cpp ops/measuring/measure.cpp ops/photographic/retouch.cpp
  ops/raw/develop.cpp ops/raw/kriging.cpp ops/raw/mosaic.cpp
  ops/warps/homography.cpp ops/warps/lens.cpp
  plan/filmed_mosaic.cpp plan/gathering.cpp plan/graph.cpp plan/lowering.cpp
  plan/network_input.cpp plan/parts.cpp
  plan/plan.cpp plan/planner.cpp plan/program.cpp plan/sampled_morphology.cpp plan/schedule.cpp
  plan/stage.cpp)
target_link_libraries(warplight_core PUBLIC warplight_options)
