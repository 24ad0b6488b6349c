#include <cmath>

#include "core/error.h"
#include "engine/files/cube_file.h"

/// Any text is refused, or is a table of finite numbers.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace warplight;
  try {
    const Image table = parse_cube({bytes, size}).image;
    for_each_pixel(table.shape().bounds(), [&](int x, int y) {
      if (!std::isfinite(load_pixel(table.rows(), x, y).r)) std::abort();
    });
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
