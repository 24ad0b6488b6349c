// The checks run here on a pretended device, whose kernels are loops over host memory. So any fault
// can be made without a GPU, and without harm to one.

#include "engine/code/kernel_check.h"

#include <cstring>

#include "engine/checking/code_report.h"
#include "sandbox/guarded_runs.h"
#include "support/backend_test.h"
#include "support/errors.h"

namespace warplight {
namespace {

/// What a pretended kernel is given. Its pixels are gray bytes.
struct Launch {
  const std::uint8_t* in;
  std::uint8_t* out;
  Size size;
  int number;  ///< Counts the launches.
};

using Pretended = std::function<void(const Launch&)>;

class HostDevice final : public RawDevice {
 public:
  explicit HostDevice(Pretended kernel) : kernel_(std::move(kernel)) {}

  Buffer allocate(std::size_t bytes) override { return allocate_host_memory(bytes); }
  void fill(std::byte* memory, std::uint8_t value, std::size_t bytes) override {
    std::memset(memory, value, bytes);
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void launch(const KernelCall& call, const std::vector<std::byte*>& pointers) override {
    kernel_({reinterpret_cast<std::uint8_t*>(pointers.front()),
             reinterpret_cast<std::uint8_t*>(pointers.back()), call.buffers->output.size,
             launches_++});
  }

 private:
  Pretended kernel_;
  int launches_ = 0;
};

/// Calls `thread(x, y, index)` over a size, which may overhang the image.
template <class Thread>
void over(const Launch& launch, Size size, Thread thread) {
  for_each_pixel(Rect::of(size), [&](int x, int y) { thread(x, y, y * launch.size.width + x); });
}

void invert_over(const Launch& launch, Size size) {
  over(launch, size, [&](int, int, int i) { launch.out[i] = 255 - launch.in[i]; });
}

class KernelChecks : public testing::Test {
 protected:
  static KernelSetup setup_of(const std::string& values) {
    const ElementType byte;
    const CompiledKernel kernel{
        std::make_shared<KernelBinary>(
            KernelBinary{.digest = "", .cubin = "", .symbol = "", .uses_block_rows = true}),
        {{"in", "", true, true, byte}, {"out", "", true, false, byte}}};
    return {parse_chain("kernel " + values).front(), kernel, {}, gray8};
  }
  static Observe on(HostDevice& device) {
    return [&](const KernelTrial& trial) {
      return observe(device, trial, [](const auto& run) { run(); });
    };
  }
  KernelCheck check(const Pretended& kernel, const std::string& values = "like=invert") {
    HostDevice device(kernel);
    const auto reference = [](const Image& image, const Plan& plan) {
      return Runner(BackendKind::reference).run(plan, image);
    };
    return check_fully(setup_of(values), picture_, on(device), reference, {});
  }
  std::string faults(const Pretended& kernel, const std::string& values = "like=invert") {
    return join(check(kernel, values).faults, "\n");
  }

  Random random_{1};
  Image picture_ = noise_image({{100, 50}, gray8}, random_);
};

TEST_F(KernelChecks, ASoundKernelPassesAtEverySize) {
  const KernelCheck found = check([](const Launch& launch) { invert_over(launch, launch.size); });
  EXPECT_EQ(join(found.faults, " "), "");
  EXPECT_TRUE(found.marks.empty());
  EXPECT_EQ(found.sizes, (std::vector<Size>{{67, 37}, {131, 257}, {1021, 515}, {100, 50}}));
}

TEST_F(KernelChecks, PixelsThatAreNeverWrittenAreCountedAndMarked) {
  const KernelCheck found = check([](const Launch& launch) {
    invert_over(launch, {launch.size.width / 32 * 32, launch.size.height / 8 * 8});
  });
  ASSERT_EQ(found.faults.size(), 1U);
  EXPECT_TRUE(
      mentions(found.faults[0],
               {"At 100×50, it never writes 392 pixels (the last 4 columns and the last 2 rows)"}));
  EXPECT_EQ(load_pixel(found.marks.rows(), 96, 0), (Pixel{255, 0, 255, 255}));
  const Pixel written = load_pixel(found.marks.rows(), 95, 47);
  EXPECT_EQ(written, written.with_gray(written.r));
}

TEST_F(KernelChecks, AFaultThatThePictureHidesShowsAtAnAwkwardSize) {
  const auto by_fours = [](const Launch& launch) {
    invert_over(launch, {launch.size.width / 4 * 4, launch.size.height});
  };
  EXPECT_TRUE(mentions(faults(by_fours), {"At 1021×515", "the last column"}));
  EXPECT_EQ(faults(by_fours, "like=invert multiple=4x1"), "");
}

TEST_F(KernelChecks, WritesOutsideTheImageAreFoundOnBothSides) {
  const std::string after = faults([](const Launch& launch) {
    invert_over(launch, {launch.size.width, launch.size.height + 2});
  });
  EXPECT_TRUE(mentions(
      after, {"At 100×50, it writes outside the image: 200 bytes, as far as 200 past its end"}));
  EXPECT_FALSE(contains(after, "\n"));
  EXPECT_TRUE(mentions(faults([](const Launch& launch) {
                         invert_over(launch, launch.size);
                         launch.out[-3] = 0xA5;
                       }),
                       {"1 byte, as far as 3 before its start"}));
}

TEST_F(KernelChecks, AResultThatVariesIsNotBlamedOnAnythingElse) {
  const std::string found = faults([](const Launch& launch) {
    invert_over(launch, launch.size);
    // As stale shared memory might, it has each poison's value on the first runs.
    launch.out[5] = std::array<std::uint8_t, 6>{0xA5, 0x5A, 0xA5, 1, 2, 3}.at(launch.number % 6);
  });
  EXPECT_TRUE(
      mentions(found, {"changes from run to run in 1 pixel (the first at 5,0)", "__syncthreads"}));
  EXPECT_FALSE(contains(found, "\n"));
}

TEST_F(KernelChecks, ReadingPastTheInputStopsAtTheSmallestSize) {
  const KernelCheck found = check([](const Launch& launch) {
    over(launch, launch.size,
         [&](int, int, int i) { launch.out[i] = launch.in[i + launch.size.width]; });
  });
  EXPECT_TRUE(
      mentions(join(found.faults, " "), {"reads outside its input for 67 pixels (the last row)"}));
  EXPECT_EQ(found.sizes.size(), 1U);
}

TEST_F(KernelChecks, ReadingTheOutputOrWritingTheInputIsNamed) {
  EXPECT_TRUE(mentions(faults([](const Launch& launch) {
                         over(launch, launch.size, [&](int, int, int i) { launch.out[i] += 1; });
                       }),
                       {"reads its output before writing it in all 5000 pixels"}));
  EXPECT_TRUE(mentions(faults([](const Launch& launch) {
                         std::memset(const_cast<std::uint8_t*>(launch.in), 1, launch.size.area());
                       }),
                       {"never writes all", "writes to its input"}));
}

TEST_F(KernelChecks, AKernelForAnotherLayoutIsToldSo) {
  const KernelCheck found = check([](const Launch& launch) {
    invert_over(launch, {launch.size.width, 4 * launch.size.height});
  });
  EXPECT_TRUE(mentions(join(found.faults, " "), {"writes outside", "state layout="}));
  // Only the two small sizes have guard bands that hold such strays.
  EXPECT_EQ(found.sizes.size(), 2U);
}

TEST_F(KernelChecks, ADifferenceFromLikeIsExplainedByTheKnownSlips) {
  const Pretended mirrored = [](const Launch& launch) {
    over(launch, launch.size, [&](int x, int, int i) {
      launch.out[i] = 255 - launch.in[i + launch.size.width - 1 - 2 * x];
    });
  };
  EXPECT_TRUE(mentions(faults(mirrored),
                       {"differs from \"invert\"", "The output is flipped left to right"}));
  EXPECT_EQ(faults(mirrored, ""), "");
  EXPECT_EQ(faults(mirrored, "like=invert tolerance=255"), "");
}

TEST_F(KernelChecks, ALargePictureHasItsGuardBandsLookedAt) {
  HostDevice device([](const Launch& launch) {
    invert_over(launch, {launch.size.width, launch.size.height + launch.size.width / 2000});
  });
  EXPECT_TRUE(mentions(join(check_safety(setup_of(""), {2000, 300}, on(device), {}).faults, " "),
                       {"At 2000×300", "writes outside"}));
}

TEST_F(KernelChecks, AGridThatCoversOnlySmallPicturesIsFoundOnALargeOne) {
  int columns = 2048;
  HostDevice device([&](const Launch& launch) {
    // Some of what it writes is a poison's value.
    over(launch, {std::min(launch.size.width, columns), launch.size.height},
         [&](int x, int, int i) { launch.out[i] = x; });
  });
  const auto faults = [&] {
    return join(check_safety(setup_of(""), {3000, 300}, on(device), {}).faults, " ");
  };
  EXPECT_TRUE(mentions(faults(), {"At 3000×300, it never writes", "the last 952 columns"}));
  columns = 3000;
  EXPECT_EQ(faults(), "");
}

/// A shell stands in for the child. A zero byte on its socket says that the kernel has started.
TEST_F(KernelChecks, AChildThatDiesOrHangsIsAFaultOfTheKernel) {
  const auto outcome = [&](const std::string& script, double seconds) {
    Sandbox sandbox({"sh", "-c", "printf '\\0' >&0; " + script});
    const Observe in_child = [&](const KernelTrial& trial) {
      return sandbox.observe(trial, seconds, {});
    };
    return join(check_safety(setup_of(""), {100, 50}, in_child, {}).faults, " ");
  };
  EXPECT_TRUE(mentions(outcome("head -c 1000 >/dev/null; sleep 0.05; kill -SEGV $$", 60),
                       {"At 67×37, it crashed", "signal 11"}));
  EXPECT_TRUE(mentions(outcome("kill -STOP $$", 0.2), {"stopped after 0.2 s"}));
}

Candidate timed(const std::string& label, double ms, const KernelBinary& binary,
                Occupancy occupancy = {1, Occupancy::Limit::none, 20}) {
  return {.label = label,
          .step = Step(operation_named("kernel")),
          .call = KernelCall{.binary = std::make_shared<KernelBinary>(binary), .block = {32, 8, 1}},
          .times = CodeTimes{Figure::of({ms}), Figure::of({0.1}), {}, 200'000'000, occupancy}};
}

TEST(CodeReports, NameWhatBoundsAKernel) {
  KernelBinary binary;
  EXPECT_TRUE(mentions(bound_of(timed("", 0.11, binary)), {"It is bound by memory"}));
  EXPECT_TRUE(mentions(bound_of(timed("", 0.005, binary, {1, Occupancy::Limit::none, 0.1})),
                       {"its launch"}));
  EXPECT_TRUE(mentions(bound_of(timed("", 2, binary)), {"its instructions"}));
  EXPECT_TRUE(mentions(bound_of(timed("", 2, binary, {0.25, Occupancy::Limit::shared_memory, 20})),
                       {"too few threads", "shared memory"}));
  binary.moves_single_bytes = true;
  EXPECT_TRUE(mentions(bound_of(timed("", 0.2, binary)), {"single bytes"}));
  binary.spilled_bytes = 8;
  EXPECT_TRUE(mentions(bound_of(timed("", 0.2, binary)), {"spills"}));
}

TEST(CodeReports, GiveNoTimeToAFaultyCandidate) {
  const Candidate faulty{
      .label = "wrong", .step = Step(operation_named("kernel")), .faults = {"It races."}};
  const CodeReport report{{{6000, 4000}, rgba8},
                          {},
                          4000,
                          {},
                          {timed("slow", 0.4, {}), faulty, timed("quick", 0.2, {})}};
  EXPECT_TRUE(
      mentions(code_report_text(report),
               {"2 of 3 pass their checks. The fastest is quick, at 0.200 ms", "wrong: It races.",
                "2.00 times the 0.100 ms of a plain copy", "1000 GB/s", "25% of the card's peak"}));
  EXPECT_TRUE(report.has_faults());
}

}  // namespace
}  // namespace warplight
