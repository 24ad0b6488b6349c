#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/chain/chain.h"
#include "core/plan/plan.h"

// What the benchmark times: chains, and the seeded noise that they run on.
namespace warplight {

constexpr Size full_size{6000, 4000};

enum class Noise : std::uint8_t {
  uniform,
  /// Exponentially distributed. The largest sample of a window keeps varying however large the
  /// window is, where uniform noise would dilate to all white and let any result pass.
  tailed,
  /// 2% of the pixels are brighter than mid-gray, so that a thresholded image dilates to half
  /// white.
  specks,
};

struct NoiseImage {
  Shape shape;
  Noise noise = Noise::uniform;
  bool opaque = true;  ///< Otherwise alpha, where the format has it, is noise too.
  int seed = 0;
};

struct Work {
  Chain chain;
  Plan plan;
  Image input;
  Image second;  ///< Empty unless a step reads one.
};

/// Makes each picture once, on all cores.
class Pictures {
 public:
  const Image& operator[](const NoiseImage& picture);
  /// `chain` is a chain's text or a preset's name. `image=noise` is another picture like the first.
  Work work(const std::string& chain, NoiseImage picture);

 private:
  std::map<std::tuple<std::string, Noise, bool, int>, Image> images_;
};

/// The built-in sample with a sensor's grain.
Image photograph_of(Size size);

/// Fractions that sum to 1, row by row. They are neither symmetric nor separable.
std::vector<double> uneven_weights(Size size);
/// The `convolve` step that has those weights.
std::string uneven_convolution(Size size);

}  // namespace warplight
