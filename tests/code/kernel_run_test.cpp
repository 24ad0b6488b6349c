// No kernel here strays past the guard bands, so none of them faults the card.

#include "engine/checking/code_check.h"
#include "engine/files/step_files.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/own_code.h"

namespace warplight {
namespace {

class UserKernel : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }

  CodeReport check(const std::string& chain, const std::vector<std::string>& sweeps = {}) {
    return check_code(picture_, parse_chain(chain), 0, files_, {sweeps});
  }
  Image run(const std::string& chain) {
    return Runner(BackendKind::cuda).run(files_.load(parse_chain(chain)), picture_);
  }
  Image expected(const std::string& chain) {
    return Runner(BackendKind::reference).run(chain, picture_);
  }
  [[nodiscard]] std::string chain_for(const std::string& source, const std::string& values) const {
    folder_.write("mine.cu", source);
    return concat("kernel file='", folder_ / "mine.cu", "' ", values);
  }

  FreshHome home_;
  ScratchFolder folder_;
  StepFiles files_{Trust::typed};
  Random random_{1};
  Image picture_ = noise_image({{1203, 907}, rgb8}, random_);
};

TEST_F(UserKernel, TheSoundExamplesPassAndAreTimedAtEveryBlock) {
  const std::string blur = concat("kernel like='blur sigma=2' file=", example("blur.cu"));
  const std::string padding =
      concat("kernel like=copy layout=rgb out-layout=rgba file=", example("rgb_to_rgba.cu"));
  for (const CodeReport& report :
       {check(blur, {"entry", "block=32x8,8x8"}), check(padding, {"entry", "block=96,1024"}),
        check(blur + " entry=tiled", {"TILE=8,16"})}) {
    EXPECT_GT(report.peak_rate, 0);
    for (const Candidate& candidate : report.candidates) {
      EXPECT_EQ(join(candidate.faults, " "), "") << candidate.label;
      ASSERT_TRUE(candidate.times) << candidate.label;
      EXPECT_EQ(candidate.times->like.has_value(), candidate.step.text("like") != "copy");
      EXPECT_GT(candidate.times->occupancy.share, 0);
      EXPECT_GT(candidate.call->binary->registers, 0);
    }
  }
  EXPECT_TRUE(within(rounded, run(blur + " entry=tiled"), expected("blur sigma=2")));
  EXPECT_TRUE(identical(run(padding + " entry=by_words threads='(pixels + 3) / 4' | flip"),
                        expected("flip")));
}

TEST_F(UserKernel, EachBuggyExampleGetsItsDiagnosisAndNoTime) {
  for (const auto& [file, diagnosis] :
       {std::pair("no_bounds_test.cu", "writes outside the image"),
        {"dropped_tail.cu", "never writes 5442 pixels (the last 6 columns)"},
        {"no_barrier.cu", "changes from run to run"}}) {
    const std::string chain = "kernel like=invert file=" + example(file);
    const Candidate found = check(chain).candidates.front();
    ASSERT_EQ(found.faults.size(), 1U) << join(found.faults, " ");
    EXPECT_TRUE(mentions(found.faults.front(), {diagnosis}));
    EXPECT_FALSE(found.times);
    EXPECT_FALSE(found.marks.empty());
    EXPECT_TRUE(
        mentions(error_of([&] { run(chain); }), {"step 1 (kernel)", "was not run on the picture"}));
  }
}

TEST_F(UserKernel, IsGivenThePlanesPitchAndListThatItStates) {
  const std::string source =
      R"(__global__ void mixed(const float* in, unsigned short* out, int width, int height,
                                                    int stride, int out_stride, const float* weights) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int c = 0; c < 3; ++c) sum += weights[c] * in[(c * height + y) * stride + x];
    out[y * out_stride + x] = rintf(65535 * sum);
  })";
  const std::string chain = chain_for(source,
                                      "args='in, out, width, height, stride, out_stride, [0.299, "
                                      "0.587, 0.114]' layout=planar like=gray");
  EXPECT_EQ(join(check(chain).candidates.front().faults, " "), "");
  EXPECT_TRUE(within(rounded, run(chain), expected("depth to=float | gray | depth to=16")));
}

TEST_F(UserKernel, MayWorkInPlaceOrChangeTheSize) {
  const std::string source = R"(
    __global__ void no_blue(uchar3* image, int pixels) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < pixels) image[i].x = 0;
    }
    __global__ void corner(const uchar4* in, uchar4* out, int width, int out_width, int out_height) {
      const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
      if (x < out_width && y < out_height) out[y * out_width + x] = in[y * width + x];
    })";
  EXPECT_TRUE(identical(run(chain_for(source, "entry=no_blue layout=bgr")),
                        expected("color-matrix matrix='1,0,0; 0,1,0; 0,0,0'")));
  const std::string crop = "crop width=100 height=60";
  EXPECT_TRUE(
      identical(run(chain_for(source, concat("entry=corner like='", crop, '\''))), expected(crop)));
}

TEST_F(UserKernel, ALaunchThatTheCardRefusesIsAFaultOfThatCandidateAlone) {
  const std::string source =
      "__global__ void __launch_bounds__(64) k(unsigned* image, int pixels) {}";
  const CodeReport report = check(chain_for(source, "like=copy"), {"block=128,64"});
  EXPECT_TRUE(
      mentions(join(report.candidates[0].faults, " "), {"cannot be launched", "can have 64"}));
  EXPECT_TRUE(report.candidates[1].times);
}

TEST_F(UserKernel, APixelFunctionIsCheckedAndTimedToo) {
  const Candidate found =
      check(concat("code radius=12 file=", example("ripple.pixel"))).candidates.front();
  EXPECT_EQ(join(found.faults, " "), "");
  EXPECT_TRUE(found.times);
}

}  // namespace
}  // namespace warplight
