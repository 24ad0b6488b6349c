#pragma once

#include "engine/files/image_file.h"
#include "engine/raw/developing.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/made_raws.h"
#include "support/scratch_folder.h"

namespace warplight {

/// A camera whose colours overlap, as real ones do.
constexpr Matrix3 real_colours{{{{0.62, 0.32, 0.06}, {0.09, 0.72, 0.19}, {0.03, 0.25, 0.72}}}};

inline Image opened(const std::string& bytes) {
  const ScratchFolder folder;
  folder.write("made.dng", bytes);
  return load_image(folder / "made.dng");
}

inline Image run_on(Runner& runner, std::string_view chain, const Image& image) {
  return runner.run(fitted_to(parse_chain(chain), image), image);
}

/// Each colour within a share of its own, or of a twentieth of white if it is darker.
inline testing::AssertionResult is_near(Pixel actual, Pixel expected, float share) {
  for (int colour = 0; colour < 3; ++colour) {
    if (!(std::abs(actual.channel(colour) - expected.channel(colour)) <=
          share * std::max(expected.channel(colour), 0.05F)))
      return testing::AssertionFailure()
             << actual.r << ", " << actual.g << ", " << actual.b << " is not " << expected.r << ", "
             << expected.g << ", " << expected.b;
  }
  return testing::AssertionSuccess();
}

/// With 1 for white.
inline Pixel colour_at(const Image& image, int x, int y) {
  return load_pixel(image.rows(), x, y).map([&](float value) {
    return value / image.shape().format.full();
  });
}

}  // namespace warplight
