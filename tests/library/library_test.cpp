#include <cstring>
#include <future>

#include "library/views.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

/// Samples in a block of just their size, so that a sanitizer sees any access outside it.
struct Foreign {
  enum class Kind { packed, padded, planar, mirrored };

  Foreign(const wl::Shape& shape, Kind kind) {
    wl::Strides strides = kind == Kind::planar ? wl::planar(shape) : wl::interleaved(shape);
    const std::ptrdiff_t row = wl::interleaved(shape).row;
    const std::ptrdiff_t gap = kind == Kind::padded ? 3 * wl::bytes_of(shape.type) : 0;
    bytes.assign((row + gap) * shape.height - gap, std::byte{0xAB});
    if (kind == Kind::padded) strides.row += gap;
    view = {bytes.data(), shape, strides};
    if (kind != Kind::mirrored) return;
    view.data = &bytes.back() + 1 - wl::bytes_of(shape.type);
    view.strides = {-strides.row, -strides.pixel, -strides.channel};
  }
  Foreign(const Image& image, Kind kind) : Foreign(public_shape(image.shape()), kind) {
    for_each_sample(image, [](std::byte* own, const std::byte* images, std::size_t size) {
      std::memcpy(own, images, size);
    });
  }

  template <class Visit>
  void for_each_sample(const Image& image, Visit visit) const {
    const std::ptrdiff_t size = wl::bytes_of(view.shape.type);
    for_each_pixel(image.shape().bounds(), [&](int x, int y) {
      for (int c = 0; c < view.shape.channels; ++c) {
        const int stored = view.shape.channels == 2 ? 3 * c : c;
        visit(static_cast<std::byte*>(view.data) + y * view.strides.row + x * view.strides.pixel +
                  c * view.strides.channel,
              image.rows().at(x, y) + stored * size, size);
      }
    });
  }
  [[nodiscard]] bool holds(const Image& image) const {
    bool same = true;
    for_each_sample(image, [&](const std::byte* own, const std::byte* images, std::size_t size) {
      same &= std::memcmp(own, images, size) == 0;
    });
    return same;
  }

  std::vector<std::byte> bytes;
  wl::View view;
};

class Library : public BackendTest {
 protected:
  static wl::Options options(wl::Order order = wl::Order::rgb) {
    return {GetParam() == BackendKind::cuda ? wl::Backend::cuda : wl::Backend::cpu, order};
  }
  static std::string refusal(const std::function<void()>& work) try {
    work();
    return "(no error)";
  } catch (const wl::Error& error) {
    return error.what();
  }
};

TEST_P(Library, EveryLayoutGivesTheEnginesOwnResult) {
  using enum Foreign::Kind;
  for (const char* text : {"", "blur sigma=1.5", "median size=3 | invert", "gray | pad size=2",
                           "resize scale=0.6", "exposure stops=1 | flip", "rotate degrees=20"}) {
    const wl::Chain chain(text);
    for (const Format format : all_formats()) {
      const Image input = noise_image({{37, 19}, format}, random_);
      const Image expected = backend_->run(text, input);
      for (const auto& [from, to] : {std::pair(packed, padded), std::pair(padded, planar),
                                     std::pair(planar, mirrored), std::pair(mirrored, packed)}) {
        const Foreign source(input, from);
        const Foreign result(chain.result_shape(source.view.shape), to);
        chain.run(source.view, result.view, options());
        EXPECT_TRUE(result.holds(expected)) << text << " on " << to_text(format);
        EXPECT_TRUE(result.bytes == Foreign(expected, to).bytes) << "a gap was written by " << text;
      }
    }
  }
}

TEST_P(Library, NoOperationLeavesItsBuffers) {
  for (const Operation& operation : built_in_operations()) {
    for (const Format format : {gray8, rgb8, Format{Depth::f32}}) {
      const Image input = noise_image({{35, 18}, format}, random_);
      Step step = random_step(operation, input.shape(), random_);
      bool reads_files = operation.makes_mask();
      change_files(step,
                   [&](const Parameter& /*parameter*/, File& /*file*/) { reads_files = true; });
      if (reads_files) continue;
      const wl::Chain chain(step_text(step));
      const Foreign source(input, Foreign::Kind::packed);
      const Foreign result(chain.result_shape(source.view.shape), Foreign::Kind::packed);
      chain.run(source.view, result.view, options());
      EXPECT_TRUE(result.holds(backend_->run({step}, input))) << step_text(step);
    }
  }
}

TEST_P(Library, BlueFirstIsTheSameChainBetweenTwoSwaps) {
  const Image input = noise_image({{40, 21}, rgb8}, random_);
  const std::string swap = "convert code=rgb2bgr";
  const Foreign source(backend_->run(swap, input), Foreign::Kind::packed);
  const auto gives = [&](const std::string& text, const std::string& after) {
    const wl::Chain chain(text);
    const Foreign result(chain.result_shape(source.view.shape), Foreign::Kind::planar);
    chain.run(source.view, result.view, options(wl::Order::bgr));
    return result.holds(backend_->run(after, backend_->run(text, input)));
  };
  for (const char* text :
       {"blur | median | flip", "sharpen threshold=9", "hue degrees=40 | blur",
        "letterbox width=32 height=32 fill='1,2,3' | standardize mean='0.1,0.2,0.3'",
        "convert code=rgb2hsv | blur | convert code=hsv2rgb",
        "gray | color-matrix matrix='1,0,0; 0,0.5,0; 0,0,0'",
        "convert code=rgb2hsv | in-range low=20 high=250 | and image=@source"})
    EXPECT_TRUE(gives(text, swap)) << text;
  for (const char* text : {"gray", "convert code=rgb2hsv"}) EXPECT_TRUE(gives(text, "")) << text;
  EXPECT_TRUE(
      mentions(refusal([&] { gives("convert code=bgr2hsv", ""); }), {"swap the colours again"}));
}

TEST_P(Library, TheOutputMayBeTheInput) {
  const Image input = noise_image({{64, 300}, rgb8}, random_);
  const Foreign both(input, Foreign::Kind::packed);
  wl::Chain("flip axis=vertical").run(both.view, both.view, options());
  EXPECT_TRUE(both.holds(backend_->run("flip axis=vertical", input)));
}

TEST_P(Library, ThreadsShareAChainWhileItsValueChanges) {
  wl::Chain chain("add value=1 | blur");
  const auto work = [&] {
    const std::vector<std::uint8_t> black(std::size_t{50} * 40, 0);
    std::vector<std::uint8_t> result(black.size());
    for (int i = 0; i < 100; ++i) {
      chain.set("add.value", 1 + i % 2);
      chain.run({black.data(), {50, 40}}, {result.data(), {50, 40}}, options());
      EXPECT_TRUE(result[0] == 1 || result[0] == 2);
      EXPECT_EQ(std::ranges::count(result, result[0]), std::ssize(result));
    }
  };
  const std::array others = {std::async(std::launch::async, work),
                             std::async(std::launch::async, work)};
  work();
}

TEST_P(Library, AWrongViewIsRefusedWithWhatIsAllowed) {
  const wl::Chain chain("gray");
  std::array<std::uint16_t, 64> memory{};
  const wl::View gray{memory.data(), {2, 2}};
  const auto of = [&](const wl::ConstView& input, const wl::View& output) {
    return refusal([&] { chain.run(input, output, options()); });
  };
  EXPECT_TRUE(mentions(of({memory.data(), {2, 2, 5}}, gray), {"5 channels", "3 for colour"}));
  EXPECT_TRUE(mentions(of({nullptr, {2, 2}}, gray), {"no data"}));
  EXPECT_TRUE(mentions(of({memory.data(), {0, 2}}, gray), {"at least one pixel"}));
  EXPECT_TRUE(mentions(of({memory.data(), {2, 2, 1, wl::Type::uint16}, {5, 2, 2}}, gray),
                       {"multiples of 2"}));
  EXPECT_TRUE(
      mentions(of(gray, {memory.data(), {3, 2}}), {"3×2", "the result is 2×2 with 1 channel"}));
  EXPECT_TRUE(mentions(of(gray, {memory.data(), {2, 2}, {0, 1, 1}}), {"stride of 0"}));
  const wl::View claimed{memory.data(), {2, 2}, {2, 1, 1}, 0};
  EXPECT_TRUE(mentions(of(gray, claimed), {"host memory", "CUDA device 0"}));
  EXPECT_TRUE(
      mentions(of(claimed, claimed),
               {GetParam() == BackendKind::cuda ? "but it is in host memory" : "backend cuda"}));
}

ON_FAST_BACKENDS(Library);

}  // namespace
}  // namespace warplight
