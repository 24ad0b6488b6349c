#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "engine/reports/programs.h"
#include "support/command_line.h"
#include "support/images.h"

namespace warplight {
namespace {

/// With 2 GB of memory, in which nothing that is refused here could be allocated.
class Limits : public CommandLine {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "Skipped because a sanitizer needs terabytes of address space";
#endif
  }
  void expect_refused(const std::string& arguments, std::initializer_list<std::string_view> parts) {
    expect_refusal(warplight(arguments, "ulimit -v 2097152;"), 2, parts);
  }
};

TEST_F(Limits, AnImageIsRefusedFromItsHeader) {
  folder_.write("vast.pgm", "P5\n50000 50000\n255\n");
  folder_.write("deep.ppm", "P6\n30000 20000\n65535\n");
  for (const std::string command : {"apply -o out.png", "compare", "profile"}) {
    expect_refused(command + " vast.pgm --chain invert", {"50000×50000", "2 gigapixels"});
    expect_refused(command + " deep.ppm --chain invert", {"3434 MB", "2048 MB"});
  }
  expect_refused("apply in.pgm --chain 'add image=deep.ppm' -o out.png", {"step 1", "3434 MB"});
}

TEST_F(Limits, AResultIsRefusedFromThePlan) {
  for (const std::string command : {"apply -o out.png", "compare", "profile"}) {
    const std::string job = command + " in.pgm --backend cpu --chain 'resize width=50000 height=";
    expect_refused(job + "50000'", {"50000×50000", "2 gigapixels"});
    expect_refused(job + "30000 | depth to=float'", {"50000×30000", "2048 MB"});
    expect_refused(job + "30000 | depth to=16 | resize width=9'", {"needs", "2048 MB"});
  }
}

TEST_F(Limits, AJobNearTheLimitIsDoneOrRefusedInOneLine) {
  save_image(image_of({{9500, 6400}, rgb8}, {9}), folder_ / "large.jpg");
  for (const int kilobytes : {800'000, 1'000'000, 1'200'000}) {
    const Outcome outcome = warplight("apply large.jpg --chain invert -o out.tif --backend cpu",
                                      concat("ulimit -v ", kilobytes, ";"));
    if (outcome.status != 0) expect_refusal(outcome, 2, {"memory"});
  }
}

TEST_F(Limits, AChainOrATableIsRefusedFromItsText) {
  folder_.write("long.chain", std::string(1'000'001, '\n'));
  folder_.write("many.chain", join(std::vector<std::string_view>(1200, "gray"), "\n"));
  folder_.write("fine.cube", "LUT_3D_SIZE 1024\n");
  expect_refused("apply in.pgm --chain-file long.chain -o out.png", {"1000001 bytes", "1 MB"});
  expect_refused("apply in.pgm --chain-file many.chain -o out.png", {"1200 steps", "1000"});
  expect_refused("apply in.pgm --chain 'lut file=fine.cube' -o out.png", {"1024", "256"});
}

TEST_F(CommandLine, ACopiedCommandKeepsNamesAsText) {
  const std::string name = folder_ / "it's $(touch ran) \"é\" `;`.pgm";
  std::filesystem::copy(folder_ / "in.pgm", name);
  Chain chain = parse_chain("subtract image=any");
  change_files(chain[0], [&](const Parameter& /*parameter*/, File& file) { file.path = name; });
  const Outcome outcome =
      shell("PATH=$(dirname \"$warplight\"):$PATH; " + as_command_line({name, chain, "out.png"}));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(samples_of(load_image(folder_ / "out.png")), (std::vector<float>{0, 0, 0}));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "ran"));
}

}  // namespace
}  // namespace warplight
