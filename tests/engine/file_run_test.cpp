#include "engine/run/file_run.h"

#include "engine/files/file_bytes.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/made_files.h"
#include "support/mock_card.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

class FileRuns : public testing::Test {
 protected:
  FileRuns() { card_.has_codec = true; }

  FileRun run(const std::vector<Processor>& processors, const std::string& input,
              const std::string& output, const std::stop_token& stop = {}) {
    Streamer streamer(processors);
    ImageReader reader(folder_ / input);
    const Plan plan = plan_for_file(plan_chain(chain_, reader.shape()), output, {}, Fusion::on);
    return run_file({.plan = plan,
                     .reader = &reader,
                     .source = Image(plan.input()),

                     .output = folder_ / output,
                     .save = {.stop = stop}},
                    [&](const auto& work) { work(streamer); });
  }

  /// Whether it is the file that loading, running and saving give, one after another.
  bool is_right(const std::string& input, const std::string& output,
                BackendKind backend = BackendKind::reference) {
    const Image source = load_image(folder_ / input);
    Image result = Runner(backend).run(chain_, source);
    result.metadata = source.metadata;
    return read_file(folder_ / output, no_limit) == encode_image(result, output).bytes;
  }

  std::string jpeg(Size size, const MadeJpeg& made = {}) {
    return jpeg_of(noise_image({size, rgb8}, random_), made);
  }

  static constexpr Size small{200, 120};
  static constexpr Size large{2400, 1800};

  ScratchFolder folder_;
  Random random_{5};
  Chain chain_ = parse_chain("median size=3 | invert");
  MockCard card_;
};

TEST_F(FileRuns, NoPixelsAreUploadedFromAJpeg) {
  write_file(folder_ / "in.jpg", jpeg_with(jpeg(small), 1, exif_with_orientation(8)));
  for (const char* output : {"out.jpg", "out.png"}) {
    run({card_.processor()}, "in.jpg", output);
    EXPECT_TRUE(is_right("in.jpg", output)) << output;
  }
  EXPECT_EQ(card_.uploads(), 0);
}

TEST_F(FileRuns, WhatTheCodecDeclinesIsDecodedOnTheHost) {
  write_file(folder_ / "in.jpg", jpeg(small, {.progressive = true}));
  run({card_.processor()}, "in.jpg", "out.jpg");
  EXPECT_TRUE(is_right("in.jpg", "out.jpg"));
  EXPECT_EQ(card_.uploads(), 1);
}

TEST_F(FileRuns, AnImageThatDoesNotFitGoesInStrips) {
  write_file(folder_ / "in.jpg", jpeg(small));
  run({card_.processor(0, 40'000)}, "in.jpg", "out.jpg");
  EXPECT_TRUE(is_right("in.jpg", "out.jpg"));
  EXPECT_GT(card_.uploads(), 1);
  EXPECT_LE(card_.peak_bytes(), 40'000);
}

TEST_F(FileRuns, AnotherDeviceTakesOverFromOneThatFails) {
  write_file(folder_ / "in.jpg", jpeg(small));
  card_.before_pass = failing_after(1);
  MockCard other;
  run({card_.processor(0), other.processor(1)}, "in.jpg", "out.jpg");
  EXPECT_TRUE(is_right("in.jpg", "out.jpg"));
  EXPECT_GT(other.passes(), 0);
}

TEST_F(FileRuns, OverlappedPhasesGiveTheSameFile) {
  const std::string file = jpeg(large);
  write_file(folder_ / "in.jpg", file);
  write_file(folder_ / "turned.jpg", jpeg_with(file, 1, exif_with_orientation(3)));
  for (const auto& [input, output] : {std::pair("in.jpg", "out.jpg"),
                                      {"in.jpg", "out.png"},
                                      {"in.jpg", "out.ppm"},
                                      {"turned.jpg", "out.tif"}}) {
    run(processors_for(BackendKind::cpu), input, output);
    EXPECT_TRUE(is_right(input, output, BackendKind::cpu)) << output;
  }
}

TEST_F(FileRuns, AResizeOnTheCpuIsNotCutIntoStrips) {
  write_file(folder_ / "in.jpg", jpeg(large));
  chain_ = parse_chain("resize scale=0.5");
  run(processors_for(BackendKind::cpu), "in.jpg", "out.ppm");
  EXPECT_TRUE(is_right("in.jpg", "out.ppm", BackendKind::cpu));
}

TEST_F(FileRuns, DamageThatShowsOnlyAtTheEndOfTheScanIsNotMissed) {
  const std::string file = jpeg(small);
  const std::string_view scan = std::string_view(file).substr(0, file.size() - 2);
  write_file(folder_ / "short.jpg", concat(scan.substr(0, scan.size() - 20), "\xFF\xD9"));
  EXPECT_TRUE(mentions(error_of([&] { load_image(folder_ / "short.jpg"); }), {"cut short"}));
  write_file(folder_ / "long.jpg", concat(scan, std::string(40, 'x'), "\xFF\xD9"));
  EXPECT_TRUE(
      mentions(join(reading_notices(load_image(folder_ / "long.jpg")), ""), {"may be damaged"}));
}

TEST_F(FileRuns, DamageIsReportedAsItIsWhenLoading) {
  for (const Size size : {small, large}) {
    const auto processors =
        size == small ? std::vector{card_.processor()} : processors_for(BackendKind::cpu);
    const std::string file = jpeg(size);
    write_file(folder_ / "cut.jpg", concat(file.substr(0, file.size() * 9 / 10), "\xFF\xD9"));
    EXPECT_EQ(error_of([&] { run(processors, "cut.jpg", "none.jpg"); }),
              error_of([&] { load_image(folder_ / "cut.jpg"); }));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "none.jpg"));

    write_file(folder_ / "long.jpg",
               concat(file.substr(0, file.size() - 2), std::string(40, 'x'), "\xFF\xD9"));
    EXPECT_EQ(run(processors, "long.jpg", "out.jpg").reading_notices,
              reading_notices(load_image(folder_ / "long.jpg")));
    EXPECT_TRUE(is_right("long.jpg", "out.jpg", BackendKind::cpu));
  }
}

TEST_F(FileRuns, AStoppedOverlapWritesNothing) {
  write_file(folder_ / "in.jpg", jpeg(large));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(run(processors_for(BackendKind::cpu), "in.jpg", "out.png", stop.get_token()),
               Cancelled);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out.png"));
}

}  // namespace
}  // namespace warplight
