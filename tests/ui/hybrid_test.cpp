#include "tests/support/cuda_faults.h"
#include "tests/support/gpu.h"
#include "tests/support/pretended_card.h"
#include "tests/ui/texture_test.h"

namespace warplight {
namespace {

/// Another GPU draws the display.
class HybridTest : public TextureTest {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }
  void TearDown() override { window_.reset(); }

  /// Against the same edit, rendered into host memory.
  Image expected() {
    settle();
    const Document& document = window_->document();
    return Streamer(processors_for(BackendKind::cuda))
        .render_image({document.image(), plan_chain(document.chain(), document.image().shape())});
  }

  Pretence pretence_{{.draws_the_display = false}};
  Random random_{1};
};

TEST_F(HybridTest, GivesTheTruePixelsAndTonesInEveryFormat) {
  open(noise_image({{8, 8}, rgb8}, random_), "", BackendKind::cuda);
  for (const Format format : all_formats()) {
    window_->document().open(noise_image({{1021, 769}, format}, random_), "noise", {});
    for (const char* chain : {"", "invert", "gray", "blur", "resize scale=0.7"}) {
      window_->document().set_chain(parse_chain(chain));
      const Image result = expected();
      EXPECT_TRUE(identical(window_->canvas().samples_in(result.shape().bounds()), result))
          << to_text(format) << ": " << chain;
      EXPECT_EQ(frame_.tones, count_tones(result.rows()));
    }
  }
  EXPECT_TRUE(says("CUDA → host → ")) << frame_.route.path;
  EXPECT_NE(frame_.route.reason, "");
  EXPECT_TRUE(says(QString::fromStdString(frame_.route.reason)));
}

TEST_F(HybridTest, AnEditMovesOnlyThePixelsInView) {
  open(image_of({{8001, 6001}, rgb8}, {10, 20, 30}), "invert", BackendKind::cuda);
  const QSize canvas = window_->canvas().size() * window_->devicePixelRatioF();
  const auto bytes_of_an_edit = [&](int level) {
    settle();
    const std::size_t before = picture_bytes_fetched();
    window_->document().set_chain(
        parse_chain(concat("invert | brightness-contrast brightness=", level)));
    const Pixel wanted = load_pixel(expected().rows(), 0, 0);
    EXPECT_EQ(middle_colour(), levels(qRound(wanted.r), qRound(wanted.g), qRound(wanted.b)));
    EXPECT_EQ(frame_.timeline.count(SpanKind::download), 0);
    return picture_bytes_fetched() - before;
  };
  // A level is up to twice as fine as the screen, and a tile has a margin of 128 of its pixels.
  const auto bytes_of = [](QSize size) {
    return 4U * (size.width() + 258) * (size.height() + 258);
  };
  EXPECT_LE(bytes_of_an_edit(-3), bytes_of(2 * canvas));
  window_->canvas().zoom_to(1);
  const std::size_t at_full_size = bytes_of_an_edit(-7);
  EXPECT_GE(at_full_size, 4U * canvas.width() * canvas.height());
  EXPECT_LE(at_full_size, bytes_of(canvas));
  EXPECT_EQ(frame_.traffic.uploads, 1);
}

TEST_F(HybridTest, EachFetchCountsAsADownload) {
  open(image_of({{640, 480}, rgb8}, {10, 20, 30}), "invert", BackendKind::cuda);
  const auto downloads_after = [&](const char* chain) {
    window_->document().set_chain(parse_chain(chain));
    settle();
    return frame_.traffic.downloads;
  };
  const int before = downloads_after("gray");
  constexpr int fetches = 100;
  for (int i = 0; i < fetches; ++i)
    EXPECT_FALSE(frame_.picture.pyramid->tile({0, 0, 8, 8}, 0).pixels.empty());
  // The canvas fetches too, as often as it is drawn.
  const int counted = downloads_after("blur") - before;
  EXPECT_GE(counted, fetches);
  EXPECT_LT(counted, 2 * fetches);
}

}  // namespace
}  // namespace warplight
