#include "engine/batch/batch.h"

#include "engine/batch/batch_record.h"
#include "engine/files/file_bytes.h"
#include "engine/files/step_files.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/mock_card.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

class Batches : public testing::Test {
 protected:
  /// Lossless files of mixed sizes and formats.
  void make_inputs(int count) {
    for (int i = 0; i < count; ++i) {
      const std::array extensions = {".png", ".tif"};
      const Shape shape{{20 + 7 * i, 50 - i}, i % 3 == 0 ? gray8 : rgb8};
      save_image(noise_image(shape, random_), in_ / concat(100 + i, extensions.at(i % 2)));
    }
  }
  [[nodiscard]] std::vector<BatchFile> files() const {
    return list_batch({in_ / ""}, out_ / "", "");
  }

  [[nodiscard]] auto outputs() const { return std::ssize(images_in(out_ / "")); }

  BatchProgress run(const std::stop_token& stop = {}) {
    const BatchListener listener{
        .started = [&](BackendKind backend, const std::string& /*reason*/) { ran_on_ = backend; },
        .written = [&](const BatchFile& /*file*/,
                       const BatchProgress& /*progress*/) { written_(); },
        .notice = [&](const std::string& line,
                      const BatchProgress& /*progress*/) { notices_.push_back(line); }};
    return run_batch(files(), chain_, options_, listener, stop);
  }

  void expect_outputs_right(BackendKind backend = BackendKind::reference) {
    Runner runner(backend);
    for (const BatchFile& file : files()) {
      EXPECT_TRUE(identical(load_image(file.output), runner.run(chain_, load_image(file.input))))
          << file.output;
    }
  }
  void use_cards(std::size_t budget = 0) {
    options_.processors = [this, budget](BackendKind /*kind*/) {
      return std::vector{cards_[0].processor(0, budget), cards_[1].processor(1, budget)};
    };
  }

  ScratchFolder in_;
  ScratchFolder out_;
  Random random_{8};
  Chain chain_ = parse_chain("blur sigma=1 | equalize");
  BatchOptions options_{.backend = BackendKind::reference, .threads = 4};
  std::array<MockCard, 2> cards_;
  std::function<void()> written_ = [] {};
  std::optional<BackendKind> ran_on_;
  std::vector<std::string> notices_;
};

TEST_F(Batches, WriteEachFileAsItWouldBeAlone) {
  make_inputs(12);
  const BatchProgress progress = run();
  EXPECT_EQ(progress.written, 12);
  EXPECT_EQ(progress.pixels_left, 0);
  EXPECT_EQ(outputs(), 12);
  expect_outputs_right();
}

TEST_F(Batches, NameEachBadFileWithItsOwnCauseAndDoTheRest) {
  make_inputs(6);
  in_.write("notes.png", "not a picture");
  in_.write("cut.png", in_.read("102.png").substr(0, 900));
  save_image(image_of({{4, 4}, gray8}, {9}), in_ / "small.png");
  chain_ = parse_chain("crop x=10 y=10 width=5 height=5");
  const BatchProgress progress = run();
  EXPECT_EQ(progress.written, 6);
  EXPECT_EQ(progress.failed, 3);
  EXPECT_EQ(outputs(), 6);
  ASSERT_EQ(notices_.size(), 3U);
  for (const char* name : {"notes.png", "cut.png"}) {
    EXPECT_EQ(std::ranges::count(notices_, error_of([&] { load_image(in_ / name); })), 1) << name;
  }
  EXPECT_TRUE(mentions(join(notices_, "\n"), {"small.png: step 1 (crop)"}));
}

TEST_F(Batches, GoOnWhereAStoppedOneEnded) {
  make_inputs(12);
  std::stop_source stop;
  written_ = [&] { stop.request_stop(); };
  EXPECT_THROW(run(stop.get_token()), Cancelled);
  const auto done = outputs();
  EXPECT_TRUE(done >= 1 && done <= options_.threads) << done;
  const BatchProgress progress = run();
  EXPECT_EQ(progress.skipped, done);
  EXPECT_EQ(progress.written, 12 - done);
  expect_outputs_right();
}

TEST_F(Batches, ReplaceAFileThatTheyDidNotWriteOnlyWhenAsked) {
  make_inputs(1);
  out_.write("100.png", "old");
  EXPECT_EQ(run().left_alone, 1);
  EXPECT_TRUE(mentions(notices_.at(0), {"100.png was left alone"}));
  EXPECT_EQ(out_.read("100.png"), "old");
  EXPECT_FALSE(ran_on_) << "nothing to do must start no device";
  options_.overwrite = true;
  EXPECT_EQ(run().written, 1);
  expect_outputs_right();
}

TEST_F(Batches, RedoTheirOwnOutputsWhenAnythingThatMadeThemHasChanged) {
  make_inputs(3);
  const ScratchFolder other;
  const auto use_second = [&](float level) {
    save_image(image_of({{1, 1}, gray8}, {level}), other / "second.png");
    chain_ =
        StepFiles().load(parse_chain(concat("add fit=stretch image='", other / "second.png", "'")));
  };
  const std::vector<std::pair<int, std::function<void()>>> changes = {
      {3, [] {}},
      {0, [&] { chain_ = parse_chain("blur sigma=1.0 | !invert | equalize  # the same"); }},
      {3, [&] { use_second(1); }},
      {3, [&] { use_second(2); }},
      {3, [&] { options_.save.strip_metadata = true; }},
      {3, [&] { options_.backend = BackendKind::cpu; }},
      {0, [&] { options_.backend = std::nullopt; }},
      {1, [&] {
         save_image(image_of({{9, 9}, gray8}, {1}), in_ / "100.png");
       }}};
  for (const auto& [outdated, change] : changes) {
    change();
    const BatchProgress progress = run();
    EXPECT_EQ(progress.written, outdated);
    EXPECT_EQ(progress.skipped, 3 - outdated);
    expect_outputs_right();
  }
}

TEST_F(Batches, LeaveAloneAnOutputThatWasEditedOrIsOfAnotherImage) {
  make_inputs(2);
  run();
  out_.write("100.png", "retouched");
  chain_ = parse_chain("invert");
  EXPECT_EQ(run().left_alone, 1);
  EXPECT_EQ(out_.read("100.png"), "retouched");

  const ScratchFolder shoot;
  save_image(image_of({{9, 9}, gray8}, {1}), shoot / "101.tif");
  const std::vector<BatchFile> others = list_batch({shoot / ""}, out_ / "", "");
  EXPECT_TRUE(mentions(error_of([&] {
                         return BatchRecord(others).is_current(others[0], recipe_of(chain_, {}),
                                                               {});
                       }),
                       {"another image"}));
}

TEST_F(Batches, GiveAFailedDevicesFilesToTheOther) {
  make_inputs(16);
  use_cards();
  cards_[0].before_pass = failing_after(1);
  const BatchProgress progress = run();
  EXPECT_EQ(progress.written, 16);
  ASSERT_EQ(notices_.size(), 1U);
  EXPECT_TRUE(mentions(notices_[0], {"device 0 was dropped"}));
  expect_outputs_right();
}

TEST_F(Batches, DropADeviceThatDoesNotOpen) {
  make_inputs(6);
  options_.processors = [&](BackendKind /*kind*/) {
    return std::vector{processor_that_does_not_open(0), cards_[1].processor(1)};
  };
  EXPECT_EQ(run().written, 6);
  ASSERT_EQ(notices_.size(), 1U);
  EXPECT_TRUE(mentions(notices_[0], {"device 0 was dropped", "too old"}));
}

TEST_F(Batches, EndWhenTheLastDeviceFails) {
  make_inputs(16);
  use_cards();
  for (MockCard& card : cards_) card.before_pass = failing_after(3);
  EXPECT_EQ(error_of([&] { run(); }), "the card fell off the bus");
}

TEST_F(Batches, KeepEachCardsBudget) {
  make_inputs(12);
  use_cards(5000);
  EXPECT_EQ(run().written, 12);
  for (const MockCard& card : cards_) {
    EXPECT_GT(card.passes(), 0);
    EXPECT_LE(card.peak_bytes(), 5000U);
  }
  expect_outputs_right();
}

TEST_F(Batches, TakeFewerFilesAtOnceWhereMemoryIsShort) {
  make_inputs(12);
  chain_ = parse_chain("invert");
  options_.host_memory = 1;
  options_.processors = [&](BackendKind /*kind*/) { return std::vector{cards_[0].processor()}; };
  // Each file is written before the next is computed.
  cards_[0].before_pass = [&](int earlier) { EXPECT_EQ(outputs(), earlier); };
  EXPECT_EQ(run().written, 12);
  expect_outputs_right();
}

TEST_F(Batches, OnAutoStartNoGpuForLittleWork) {
  make_inputs(3);
  options_.backend = std::nullopt;
  options_.processors = [](BackendKind kind) {
    EXPECT_EQ(kind, BackendKind::cpu);
    return processors_for(kind);
  };
  EXPECT_EQ(run().written, 3);
  EXPECT_EQ(ran_on_, BackendKind::cpu);
}

TEST_F(Batches, OnTheGpuShareFilesBetweenTwoWorkers) {
  SKIP_WITHOUT_GPU();
  make_inputs(24);
  options_.backend = BackendKind::cuda;
  options_.overwrite = true;
  options_.processors = [](BackendKind kind) { return processors_for(kind, {{0, 0}}); };
  for (const bool pinned : {false, true}) {
    options_.pinned = pinned;
    EXPECT_EQ(run().written, 24);
    expect_outputs_right(BackendKind::cuda);
  }
}

TEST_F(Batches, ListAFoldersImagesInOrderAndEachFileOnce) {
  for (const char* name : {"b.JPG", "a.png", "._a.png", "notes.txt"}) in_.write(name, "");
  const auto listed = list_batch({in_ / "", in_ / "./a.png"}, "out", "webp");
  ASSERT_EQ(listed.size(), 2U);
  EXPECT_EQ(listed[0].output, "out/a.webp");
  EXPECT_EQ(listed[1].output, "out/b.webp");
}

TEST_F(Batches, JpegsStayOnACardThatHasACodecAndADamagedOneIsRefused) {
  for (int i = 0; i < 6; ++i)
    save_image(noise_image({{40 + 9 * i, 30}, i == 0 ? gray8 : rgb8}, random_),
               in_ / concat(i, ".jpg"), {.quality = 80 + 3 * i});
  for (MockCard& card : cards_) card.has_codec = true;
  use_cards();
  EXPECT_EQ(run().written, 6);
  EXPECT_EQ(cards_[0].uploads() + cards_[1].uploads(), 0);
  for (const BatchFile& file : files()) {
    const Image source = load_image(file.input);
    Image result = Runner(BackendKind::reference).run(chain_, source);
    result.metadata = source.metadata;
    EXPECT_EQ(read_file(file.output, no_limit), encode_image(result, file.output).bytes);
  }
  const std::string whole = read_file(in_ / "5.jpg", no_limit);
  write_file(in_ / "6.jpg", concat(whole.substr(0, whole.size() - 200), "\xFF\xD9"));
  EXPECT_EQ(run().failed, 1);
  EXPECT_TRUE(mentions(notices_.back(), {"6.jpg", "cut short"}));
}

}  // namespace
}  // namespace warplight
