// Kernels change method with a filter's size, and work in tiles and strips. These tests step
// through neighbouring sizes on images that span several of each. Every result must match
// `reference`, and must not change when it is computed in regions.

#include <deque>
#include <future>
#include <thread>

#include "support/backend_test.h"
#include "support/every_operation.h"
#include "support/random_steps.h"
#include "support/regions.h"

namespace warplight {
namespace {

using MakeInput = std::function<Image(const Shape&, const Step&, Random&)>;

/// For an input that does not depend on the step, and so is made once for each shape.
MakeInput once_a_shape(Image (*make)(const Shape&, Random&)) {
  return [make, last = Image()](const Shape& shape, const Step&, Random& random) mutable {
    if (last.shape() != shape) last = make(shape, random);
    return last;
  };
}

/// Noise in stretches along the longer side, whose alpha is in turn noise, zero and tiny.
Image patchy_noise(const Shape& shape, Random& random) {
  Image image = noise_image(shape, random);
  const Size size = shape.size;
  const bool wide = size.width > size.height;
  const int stretch = std::min(std::max(size.width, size.height) / 4, 300) + 1;
  const float tiny = shape.format.depth == Depth::f32 ? 1e-6F : 1;
  for_each_pixel(shape.bounds(), [&](int x, int y) {
    Pixel pixel = load_pixel(image.rows(), x, y);
    const int turn = (wide ? x : y) / stretch % 4;
    if (turn == 1) pixel.a = 0;
    if (turn == 2) pixel.a = tiny;
    store_pixel(image.rows(), x, y, pixel);
  });
  return image;
}

/// One pixel is translucent, or none.
Image nearly_opaque_noise(const Shape& shape, const Step& /*step*/, Random& random) {
  Image image = noise_image(shape, random);
  const int odd_x = between(0, 2 * shape.size.width, random);
  const int odd_y = between(0, shape.size.height - 1, random);
  for_each_pixel(shape.bounds(), [&](int x, int y) {
    Pixel pixel = load_pixel(image.rows(), x, y);
    if (x != odd_x || y != odd_y) pixel.a = shape.format.full();
    store_pixel(image.rows(), x, y, pixel);
  });
  return image;
}

Image white(const Shape& shape, Random& /*random*/) {
  return image_of(shape, {shape.format.full()});
}

/// Mid-gray, with about two spikes to a window, so that each prints the element's outline. In
/// noise, any large element finds nearly the same extreme.
Image spikes(const Shape& shape, const Step& step, Random& random) {
  const Size size = shape.size;
  Image image(shape);
  const Image row = image_of({{size.width, 1}, shape.format}, {shape.format.from_levels(128)});
  for (int y = 0; y < size.height; ++y) {
    std::copy_n(row.rows().data, row.rows().bytes(), image.rows().at(0, y));
  }
  const int side = step.integer("size");
  const int count = 2 * divide_up(size.width, side) * divide_up(size.height, side);
  const Image values = noise_image({{count, 1}, shape.format}, random);
  for (int i = 0; i < count; ++i) {
    const int x = between(0, size.width - 1, random);
    const int y = between(0, size.height - 1, random);
    store_pixel(image.rows(), x, y, load_pixel(values.rows(), i, 0));
  }
  return image;
}

struct Sweep {
  Chain steps;  ///< Each is run alone, with a random border.
  MakeInput input = once_a_shape(noise_image);
  /// Where the oracle is slow, it checks only this many rows at the top, at the bottom and at a
  /// random place. The comparison with regions still covers every row.
  int rows_checked = std::numeric_limits<int>::max();
  BackendKind oracle = BackendKind::reference;
};

std::vector<int> every(int first, int last, int stride = 1) {
  std::vector<int> numbers;
  for (int number = first; number <= last; number += stride) numbers.push_back(number);
  return numbers;
}

/// A step for each size, from text that ends in the parameter's name.
Chain sized(std::string_view text, const std::vector<int>& sizes) {
  Chain steps;
  for (const int size : sizes) steps.push_back(parse_chain(concat(text, "=", size)).front());
  return steps;
}

/// A step for each radius of a Gaussian, which is three times its sigma.
Chain gaussians(std::string_view text, const std::vector<int>& radii) {
  Chain steps = sized(concat(text, " sigma"), radii);
  for (Step& step : steps) set_value(step, "sigma", step.number("sigma") / 3);
  return steps;
}

/// No weight is zero, and the sum seldom clamps, so a weight out of place shows.
Step convolution(Size size, Random& random) {
  Grid kernel{size.width, std::vector<double>(size.area())};
  double magnitude = 0;
  double sum = 0;
  for (double& weight : kernel.cells) {
    weight = between(-4, 8, random) + 0.5;
    magnitude += std::abs(weight);
    sum += weight;
  }
  Step step(operation_named("convolve"));
  set_value(step, "kernel", kernel);
  set_value(step, "divisor", magnitude / 2);
  set_value(step, "offset", std::rint(128 - 256 * sum / magnitude));
  set_value(step, "flip", random() % 2 == 0);
  return step;
}

Chain operator+(Chain first, const Chain& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string case_text(const Step& step, const Image& input) {
  return concat(step_text(step), " on ", to_text(input.shape()));
}

void expect_as_oracle(BackendKind kind, const Tolerance& tolerance, const Step& step,
                      const Image& input, const Image& actual, const std::vector<Rect>& parts) {
  Workspace oracle(make_backend(kind), Workspace::Keep::nothing);
  oracle.set_source(input);
  const Plan plan = plan_chain({step}, input.shape());
  for (const Rect part : parts) {
    ASSERT_TRUE(within(tolerance, part_of(actual, part), render_part(oracle, plan, part)))
        << case_text(step, input) << " against " << name_of(kind) << ", counting rows from "
        << part.y;
  }
}

class Sweeps : public BackendTest {
 protected:
  static bool on_cuda() { return GetParam() == BackendKind::cuda; }

  void run(const Sweep& sweep) {
    // `cpu` has no tiles, and CI has few cores.
    const std::array sizes = on_cuda() ? std::array<Size, 3>{{{1100, 70}, {4300, 5}, {9, 700}}}
                                       : std::array<Size, 3>{{{37, 14}, {90, 3}, {5, 50}}};
    std::size_t turn = 0;
    for (const Format format : all_formats()) {
      for (const Size size : sizes) {
        // A depth's three layouts of four channels share kernels, so they share out the sizes.
        const std::size_t stride = on_cuda() && format.channels() == 1 ? 1 : sizes.size();
        const std::size_t first = (turn + turn / sizes.size()) % stride;
        for (std::size_t i = first; i < sweep.steps.size(); i += stride) {
          check(sweep, sweep.steps[i], {size, format});
        }
        ++turn;
      }
    }
    wait_until_pending(0);
  }

  void run_morphology(std::string_view shape, const std::vector<int>& sizes) {
    // `reference` visits every pixel of the element, which would take minutes. `cpu` is exact too,
    // and is held to `reference` here on small images.
    const BackendKind oracle = on_cuda() ? BackendKind::cpu : BackendKind::reference;
    for (const char* name : {"dilate", "erode"}) {
      run({.steps = sized(concat(name, " shape=", shape, " size"), sizes),
           .input = spikes,
           .oracle = oracle});
    }
  }

 private:
  void check(const Sweep& sweep, Step step, const Shape& shape) {
    set_value(step, "border", Choice{between(0, 3, random_)});
    const Image input = sweep.input(shape, step, random_);
    const Tolerance tolerance = tolerance_of(step);
    try {
      const Image whole = backend_->run({step}, input);
      const Image pieced = backend_->run_in(
          [&](Rect bounds) { return random_regions(bounds, random_); }, {step}, input);
      EXPECT_TRUE(within(on_cuda() ? exact : tolerance, pieced, whole))
          << case_text(step, input) << " in regions";
      // The oracle takes most of the time, so it runs on the other cores.
      wait_until_pending(2 * std::size_t{std::thread::hardware_concurrency()});
      pending_.push_back(std::async(std::launch::async, expect_as_oracle, sweep.oracle, tolerance,
                                    step, input, whole, parts(shape.size, sweep.rows_checked)));
    } catch (const Error& error) {
      throw Error(concat(case_text(step, input), ": ", error.what()));
    }
  }

  std::vector<Rect> parts(Size size, int rows) {
    if (rows > size.height / 3) return {Rect::of(size)};
    const int last = size.height - rows;
    return {{0, 0, size.width, rows},
            {0, between(rows, last - rows, random_), size.width, rows},
            {0, last, size.width, rows}};
  }

  void wait_until_pending(std::size_t most) {
    for (; pending_.size() > most; pending_.pop_front()) pending_.front().get();
  }

  std::deque<std::future<void>> pending_;
};

TEST_P(Sweeps, BlurHoldsAtEverySmallRadius) {
  Chain steps = gaussians("blur", every(1, 32));
  for (const int tenths : every(1, 12))
    steps = steps + parse_chain(concat("blur sigma=", tenths / 10.));
  run({steps, once_a_shape(patchy_noise)});
}

TEST_P(Sweeps, SharpenHoldsAtEverySmallRadius) {
  run({gaussians("sharpen amount=1.5", every(1, 34)) +
           gaussians("sharpen threshold=20", every(1, 22, 7)),
       once_a_shape(patchy_noise)});
}

TEST_P(Sweeps, BoxHoldsAtEverySmallSize) {
  run({sized("box size", every(2, 40)), once_a_shape(patchy_noise)});
}

TEST_P(Sweeps, ConvolveHoldsAtEverySmallWidthAndHeight) {
  Chain steps;
  for_each_pixel({1, 1, 9, 9}, [&](int width, int height) {
    steps.push_back(convolution({width, height}, random_));
  });
  run({steps});
}

TEST_P(Sweeps, BoxHoldsWhereFewPixelsAreTranslucent) {
  run({sized("box size", every(3, 35, 2)), nearly_opaque_noise});
}

TEST_P(Sweeps, EllipsesHoldAtEverySmallSize) { run_morphology("ellipse", every(2, 40)); }
TEST_P(Sweeps, RectanglesHoldAtEverySmallSize) { run_morphology("rect", every(2, 40)); }
TEST_P(Sweeps, CrossesHoldAtEverySmallSize) { run_morphology("cross", every(2, 40)); }

TEST_P(Sweeps, MorphologyBeforeAShrinkIsTheSameFusedAndInRegions) {
  constexpr std::array starts = {"", "gamma value=2 | ", "gray | ",
                                 "gray | threshold level=230 | "};
  for (int trial = 0; trial < (on_cuda() ? 200 : 16); ++trial) {
    const Size size = on_cuda() ? Size{1500, 230} : Size{200, 90};
    const Image input = noise_image({size, trial % 4 < 2 ? gray8 : rgb8}, random_);
    const auto side = [&](int length) {
      return between(divide_up(length, 16), length / 2, random_);
    };
    Chain chain =
        parse_chain(concat(starts.at(trial % 4), trial % 3 == 0 ? "erode" : "dilate",
                           " size=", between(2, trial % 2 == 0 ? 31 : 7, random_),
                           " | resize width=", side(size.width), " height=", side(size.height),
                           trial % 5 == 0 ? " filter=nearest" : " filter=linear"));
    set_value(chain[chain.size() - 2], "border", Choice{between(0, 2, random_)});
    set_value(chain[chain.size() - 2], "shape", Choice{between(0, 2, random_)});
    ASSERT_EQ(plan_chain(chain, input.shape()).passes.size(), 1) << chain_line(chain);
    const Image apart = backend_->run(chain, input, Fusion::off);
    EXPECT_TRUE(identical(backend_->run(chain, input), apart)) << chain_line(chain);
    EXPECT_TRUE(within(
        on_cuda() ? exact : rounded,
        backend_->run_in([&](Rect all) { return random_regions(all, random_); }, chain, input),
        apart))
        << chain_line(chain);
  }
}

TEST_P(Sweeps, MedianHoldsAtEverySmallSize) {
  run({sized("median size", every(3, 9, 2))});
  run({.steps = sized("median size", every(11, 21, 2)), .rows_checked = 4});
}

TEST_P(Sweeps, BilateralHoldsAtEverySmallSize) {
  // Wide sigmas give the window's rim enough weight to show, even in noise.
  run({sized("bilateral sigma-color=150 sigma-space=6 size", every(2, 15)) +
       sized("bilateral size", every(3, 9, 2))});
}

ON_FAST_BACKENDS(Sweeps);

using LargeSweeps = Sweeps;

TEST_P(LargeSweeps, BlurHoldsUpToSigma40) {
  run({gaussians("blur", every(33, 65)) + gaussians("blur", every(66, 120, 3)),
       once_a_shape(patchy_noise), 6});
}

TEST_P(LargeSweeps, SharpenHoldsUpToSigma40) {
  run({gaussians("sharpen", every(25, 120, 19)), once_a_shape(patchy_noise), 6});
}

TEST_P(LargeSweeps, ConvolveHoldsUpToItsLargestSize) {
  Chain steps;
  for (const int side : {10, 11, 16, 17, 18, 19, 33, 48, 49, 50, 63}) {
    for (const Size size : {Size{side, side}, {side, 2}, {1, side}})
      steps.push_back(convolution(size, random_));
  }
  run({.steps = steps, .rows_checked = 2});
}

TEST_P(LargeSweeps, ConvolveIsExactWhereItsWeightsAreBinaryFractions) {
  const Image input = noise_image({{500, 200}, rgb8}, random_);
  for (const char* chain :
       {R"(convolve kernel="1,2,1; 2,4,2; 1,2,1" divisor=16)",
        R"(convolve kernel="0,-1,0; -1,5,-1; 0,-1,0" offset=0.5)",
        R"(convolve kernel="300,-299; 0.5,-0.25")", R"(convolve kernel="1000000,-1000000")"})
    EXPECT_TRUE(identical(backend_->run(chain, input), reference_.run(chain, input))) << chain;
}

TEST_P(LargeSweeps, RotationHoldsAtEveryAngleAndInRegions) {
  for (const Format format : {gray8, rgb8}) {
    const Image input = noise_image({{333, 210}, format}, random_);
    for (const int degrees : every(-179, 179, 14)) {
      for (const char* filter : {"linear", "cubic"}) {
        const Chain chain = parse_chain(concat("rotate degrees=", degrees, " filter=", filter));
        EXPECT_TRUE(agrees(chain.front(), input));
        EXPECT_TRUE(identical(
            backend_->run_in([&](Rect all) { return random_regions(all, random_); }, chain, input),
            backend_->run(chain, input)))
            << degrees;
      }
    }
  }
}

TEST_P(LargeSweeps, CannyFollowsWeakRidgesAcrossTiles) {
  for (const Format format : {gray8, rgba8, gray8.at_depth(Depth::f32)}) {
    const Image input = reference_.run("blur sigma=2", noise_image({{1001, 523}, format}, random_));
    for (const int high : {30, 60, 80, 100})
      EXPECT_TRUE(agrees(parse_chain(concat("canny low=5 high=", high)).front(), input));
  }
}

TEST_P(LargeSweeps, BoxHoldsUpToItsLargestSize) {
  run({sized("box size", {63, 64, 65, 127, 128, 129, 255, 256, 257, 513, 1000, 1001}),
       once_a_shape(patchy_noise), 2});
}

TEST_P(LargeSweeps, BoxSumsOfWhiteDoNotOverflow) {
  // Sums of 8-bit, 16-bit or weighted samples outgrow 16, 24, 31 or 32 bits between these pairs.
  run({sized("box size", {2, 16, 17, 181, 182, 256, 257, 258, 1001}), once_a_shape(white), 1});
}

TEST_P(LargeSweeps, MorphologyHoldsUpToItsLargestSize) {
  for (const char* shape : {"ellipse", "rect", "cross"}) {
    run_morphology(shape, {63, 64, 65, 128, 129, 255});
  }
}

TEST_P(LargeSweeps, MedianHoldsAtItsLargestSize) {
  run({.steps = sized("median size", {63}), .rows_checked = 1});
}

TEST_P(LargeSweeps, MedianHoldsOverLongColumnsInATileThatOverhangsTheImage) {
  const Image input = noise_image({{3001, 2003}, gray8}, random_);
  for (const char* chain : {"median size=7", "median size=15"}) {
    EXPECT_TRUE(identical(backend_->run(chain, input), Runner(BackendKind::cpu).run(chain, input)));
  }
}

ON_BACKENDS(LargeSweeps, BackendKind::cuda);

}  // namespace
}  // namespace warplight
