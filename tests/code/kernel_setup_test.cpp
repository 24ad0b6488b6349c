#include <cstring>

#include "engine/checking/candidates.h"
#include "engine/code/kernel_code.h"
#include "support/backend_test.h"
#include "support/checkout.h"
#include "support/errors.h"
#include "support/own_code.h"

namespace warplight {
namespace {

/// These compile, and need no GPU.
class KernelSetups : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_NVRTC(); }

  [[nodiscard]] std::string chain_for(const std::string& source, const std::string& values) const {
    folder_.write("mine.cu", source);
    return concat("kernel file='", folder_ / "mine.cu", "' ", values);
  }
  static KernelSetup setup_of(const std::string& chain) {
    const Plan plan = plan_chain(typed(chain), {size, rgb8});
    return dynamic_cast<const KernelRoutine&>(*user_routine_of(plan.passes.back())).setup();
  }
  /// Of an empty kernel with those parameters.
  [[nodiscard]] KernelSetup setup_for(const std::string& parameters,
                                      const std::string& values = "") const {
    return setup_of(
        chain_for(concat("#include <cstdint>\ntypedef unsigned char byte;\n__global__ void k(",
                         parameters, ") {}"),
                  values));
  }
  [[nodiscard]] std::string refusal(const std::string& parameters,
                                    const std::string& values = "") const {
    return error_of([&] { return setup_for(parameters, values); });
  }
  template <class Value>
  static Value value_of(const KernelArgument& argument) {
    Value value{};
    EXPECT_EQ(argument.bytes.size(), sizeof value);
    std::memcpy(&value, argument.bytes.data(), std::min(sizeof value, argument.bytes.size()));
    return value;
  }

  static constexpr Size size{100, 50};
  FreshHome home_;
  ScratchFolder folder_;
};

TEST_F(KernelSetups, EveryExampleCompilesWithNvrtc) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(in_checkout("examples/kernels"))) {
    if (file.path().extension() != ".cu") continue;
    for (const auto& [label, step] :
         variants_of(parse_chain("kernel file=" + example(file.path().filename().string())).front(),
                     {"entry"})) {
      const KernelSource source(read_source(step), step);
      EXPECT_EQ(source.compiler(), DeviceSource::Compiler::nvrtc) << file;
      const KernelBinary binary = *source.compile(75).binary;
      EXPECT_GT(binary.registers, 0) << file << label;
      EXPECT_EQ(binary.moves_single_bytes, label == "by_bytes") << file << label;
      ++count;
    }
  }
  EXPECT_EQ(count, 7);
}

TEST_F(KernelSetups, TheSignatureGivesTheArgumentsAndTheLayout) {
  EXPECT_EQ(setup_for("const uchar4* __restrict__ a, uchar4* b, int w, unsigned imgHeight").text(),
            "args=\"in, out, width, height\" block=256x1 threads=\"out_pixels\" layout=rgba type=8 "
            "out-layout=rgba out-type=8");
  EXPECT_TRUE(mentions(setup_for("byte* Pout, byte* Pin").text(), {"\"out, in\""}));
  EXPECT_TRUE(mentions(
      setup_for("float* d_dst, std::uint16_t* d_src, int cols, int rows, int channels").text(),
      {"\"out, in, width, height, channels\"",
       " layout=rgb type=16 out-layout=rgb out-type=float"}));
  EXPECT_TRUE(mentions(setup_for("const uchar3* rgb, byte* gray, int n").text(),
                       {"in, out, pixels", "out-layout=gray"}));
  EXPECT_TRUE(mentions(setup_for("const byte* rgb, byte* gray, int num_pixels", "like=gray").text(),
                       {" layout=rgb", "out-layout=gray"}));
  EXPECT_TRUE(mentions(setup_for("float4* image, int width, int height").text(),
                       {"inout", " layout=rgba type=float"}));
}

TEST_F(KernelSetups, TheUsualGridHasAThreadForEachPixelOfTheResult) {
  EXPECT_EQ(setup_for("float* p").call(size).grid, (Extent{20, 1, 1}));
  const std::string by_rows =
      "__global__ void k(const float* in, float* out) { *out = blockIdx.y; }";
  EXPECT_EQ(setup_of(chain_for(by_rows, "")).call(size).grid, (Extent{4, 7, 1}));
  EXPECT_EQ(setup_of(chain_for(by_rows, "like='rotate degrees=90'")).call(size).grid,
            (Extent{2, 13, 1}));
  EXPECT_EQ(setup_of(chain_for(by_rows, "grid='3, height'")).call(size).grid, (Extent{3, 50, 1}));
}

TEST_F(KernelSetups, WhatIsInDoubtIsAskedFor) {
  EXPECT_TRUE(mentions(refusal("const float* in, float* out, int width, int stride"),
                       {"int stride", "args=\"in, out, width, ?\""}));
  EXPECT_TRUE(mentions(refusal("const byte* in, byte* out, int n"), {"int n"}));
  EXPECT_TRUE(mentions(refusal("byte* a, byte* b"), {"\"?, ?\""}));
  EXPECT_TRUE(mentions(refusal("const double* in, double* out"), {"doubles"}));
}

TEST_F(KernelSetups, WhatAKernelCannotBeGivenIsNamed) {
  EXPECT_TRUE(mentions(refusal("cudaTextureObject_t in, byte* out"), {"takes a texture"}));
  const auto outcome = [&](const std::string& source) {
    return error_of([&] { return setup_of(chain_for(source, "")); });
  };
  EXPECT_TRUE(mentions(outcome("template <class T> __global__ void k(T* p) {}"),
                       {"k is a template", "entry="}));
  const std::string taps = "__constant__ float taps[9];\n__global__ void k(float* p) { *p = ";
  EXPECT_TRUE(mentions(outcome(taps + "taps[threadIdx.x]; }"), {"__constant__ taps"}));
  EXPECT_EQ(outcome(taps + "1; }"), "(no error)");
}

TEST_F(KernelSetups, StatedValuesAreEncodedAsTheirParametersTypes) {
  const KernelCall call =
      setup_for(
          "const float* in, float* out, size_t step, short stride, float gain, int2 size, const "
          "float* taps",
          "args='in, out, pitch, stride, 1 / 4.0, [width, height], [1, 2, 1]' layout=planar "
          "block=16×4 threads='width / 4, height, 3' shared='block.x * sizeof(float4)'")
          .call(size);
  EXPECT_EQ(value_of<std::size_t>(call.arguments[2]), 512U);
  EXPECT_EQ(value_of<short>(call.arguments[3]), 128);
  EXPECT_EQ(value_of<float>(call.arguments[4]), 0.25F);
  EXPECT_EQ((value_of<std::array<int, 2>>(call.arguments[5])), (std::array{100, 50}));
  EXPECT_EQ((value_of<std::array<float, 3>>(call.arguments[6])), (std::array{1.F, 2.F, 1.F}));
  EXPECT_EQ(call.grid, (Extent{2, 13, 3}));
  EXPECT_EQ(call.shared_bytes, 256U);
  EXPECT_EQ(call.buffers->input.offset(1, 2, 1), 512U * 52 + 4);
}

TEST_F(KernelSetups, WrongValuesAreRefusedWithTheirCause) {
  const std::string parameters = "const byte* in, byte* out, char level";
  EXPECT_TRUE(
      mentions(refusal(parameters, "args='in, out, 0,5'"), {"4 values", "takes 3", "char level"}));
  EXPECT_TRUE(mentions(refusal(parameters, "args='in, out, 0.5'"), {"char level", "does not fit"}));
  EXPECT_TRUE(mentions(refusal(parameters, "args='in, 3, out'"), {"a pointer takes"}));
  EXPECT_TRUE(mentions(refusal(parameters, "args='in, in, 1'"), {"must have out"}));
  const std::string given = "args='in, out, 1' ";
  EXPECT_TRUE(mentions(refusal(parameters, given + "block=64x32"), {"more than 1024 threads"}));
  EXPECT_TRUE(
      mentions(refusal(parameters, given + "multiple=16x16"), {"100×50", "multiples of 16x16"}));
  EXPECT_TRUE(mentions(refusal(parameters, given + "like='code pixel=x'"), {"must be built in"}));
  EXPECT_TRUE(
      mentions(refusal(parameters, given + "entry='k>(); int x = f<k'"), {"has no kernel"}));
  EXPECT_TRUE(mentions(refusal(parameters, given + "define='k=f()'"), {"a number or a name"}));
  EXPECT_TRUE(
      mentions(refusal(parameters, given + "define=TILE=8"), {"does not use the macro TILE"}));
}

TEST_F(KernelSetups, AMacroIsSetInPlaceOfTheFilesOwnValue) {
  const std::string source =
      "#define TILE 8 // Its side.\n__global__ void k(float* p) { __shared__ float s[TILE * "
      "TILE];\n"
      "s[threadIdx.x] = *p; __syncthreads(); p[threadIdx.x] = s[threadIdx.y]; }";
  for (const auto& [label, step] :
       variants_of(parse_chain(chain_for(source, "block='TILE, TILE'")).front(), {"TILE=4,16"})) {
    const KernelCall call = setup_of(step_text(step)).call(size);
    const unsigned tile = label == "TILE=4" ? 4 : 16;
    EXPECT_EQ(call.block, (Extent{tile, tile, 1}));
    EXPECT_EQ(call.binary->shared_bytes, static_cast<int>(4 * tile * tile));
  }
}

TEST_F(KernelSetups, AConstantHasOnlyTheValueThatTheCompilerGivesIt) {
  const std::string source =
      "#ifdef BIG\n#define TILE 32\n#else\n#define TILE 16\n#endif\n"
      "constexpr float two = 2;\n__global__ void k(float* p, float gain) {}";
  const std::string values = "args='inout, 1 / two' block=TILE";
  EXPECT_TRUE(
      mentions(error_of([&] { return setup_of(chain_for(source, values)).call(size); }), {"TILE"}));
  const KernelCall call = setup_of(chain_for(source, values + " define=TILE=16")).call(size);
  EXPECT_EQ(call.block[0], 16U);
  EXPECT_EQ(value_of<float>(call.arguments.back()), 0.5F);
}

TEST_F(KernelSetups, AFileWithHostCodeAndTemplatesIsTakenUnchanged) {
  const std::string source = R"(#include <cuda_runtime.h>
#include <vector>
namespace filters {
template <class T, int N> __global__ void __launch_bounds__(256) scale(const T* in, T* out, int width) {
  __shared__ T s[N];
  s[threadIdx.x] = in[blockIdx.y * width]; __syncthreads(); out[0] = s[N - 1] * 0.1;
}
}
int main() { std::vector<float> v(4); filters::scale<float, 64><<<1, 1>>>(v.data(), v.data(), 1); })";
  const KernelSetup setup = setup_of(chain_for(source, "entry='filters::scale<float, 256>'"));
  EXPECT_TRUE(mentions(setup.text(), {"in, out, width", "block=32x8", " type=float"}));
  EXPECT_EQ(setup.call(size).binary->shared_bytes, 1024);
  EXPECT_TRUE(setup.call(size).binary->uses_doubles);
  const std::string alone =
      source.substr(source.find("namespace"), source.find("int main") - source.find("namespace"));
  EXPECT_EQ(setup_of(chain_for(alone, "entry='filters::scale<float, 32>'"))
                .call(size)
                .binary->shared_bytes,
            128);
}

TEST_F(KernelSetups, BothCompilersErrorsHaveTheirLines) {
  for (const char* start : {"\n", "#include <vector>\n"}) {
    const std::string chain =
        chain_for(concat(start, "__global__ void k(float* p) {\n  *p = q;\n}"), "");
    EXPECT_TRUE(mentions(error_of([&] { typed(chain); }), {"mine.cu:3:", "\"q\""})) << start;
  }
}

TEST_F(KernelSetups, OnTheCpuItsLikeRunsInItsPlace) {
  Random random(1);
  const Image input = noise_image({size, rgb8}, random);
  const std::string source = "__global__ void k(const uchar4* in, float* out) {}";
  for (const BackendKind kind : {BackendKind::reference, BackendKind::cpu}) {
    EXPECT_TRUE(identical(
        Runner(kind).run(typed(chain_for(source, "like='gray | crop width=30 height=20'")), input),
        Runner(kind).run("gray | crop width=30 height=20 | depth to=float", input)));
    EXPECT_TRUE(mentions(error_of([&] { Runner(kind).run(typed(chain_for(source, "")), input); }),
                         {"step 1 (kernel)", "give like="}));
  }
}

}  // namespace
}  // namespace warplight
