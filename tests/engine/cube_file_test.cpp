#include "engine/files/cube_file.h"

#include "support/errors.h"
#include "support/images.h"

namespace warplight {
namespace {

std::string refusal(std::string_view text) {
  return error_of([&] { parse_cube(text); });
}

TEST(CubeFile, AFileAsPeopleSaveAndTypeItGivesTheCleanTable) {
  for (const char* text :
       {"LUT_1D_SIZE 2\n0 0.25 0\n1 1 0.5\n",
        "\xEF\xBB\xBFTITLE \"a 1\"\r\n# note\r\n\r\nlut_1d_size\t2\r\n0 .25 0 \r\n1.0\t+1 5e-1",
        "LUT_1D_SIZE 2\rLUT_1D_INPUT_RANGE 0 1\r  0 0.25 0 # black\r1 1 0.5\r\r"}) {
    EXPECT_EQ(samples_of(parse_cube(text).image), (std::vector<float>{0, 0.25, 0, 1, 1, 0.5}))
        << text;
  }
}

TEST(CubeFile, ABrokenFileGetsItsLineItsCauseAndWhatIsAllowed) {
  EXPECT_TRUE(mentions(refusal(""), {"LUT_3D_SIZE"}));
  EXPECT_TRUE(mentions(refusal("0 0 0"), {"line 1", "before"}));
  EXPECT_TRUE(mentions(refusal("LUT_3D_SIZE 257"), {"257", "2 to 256"}));
  EXPECT_TRUE(mentions(refusal("LUT_3D_SIZE 2\n0 0 0"), {"1 entries", "8"}));
  EXPECT_TRUE(
      mentions(refusal("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1"), {"line 4", "more than the 2"}));
  EXPECT_TRUE(mentions(refusal("LUT_1D_SIZE 2\r\n0 0\r\n"), {"line 2", "should have 3"}));
  EXPECT_TRUE(mentions(refusal("LUT_1D_SIZE 2\n0,5 0 0"), {"0,5", "comma"}));
  EXPECT_TRUE(mentions(refusal("LUT_1D_SIZE 2\nnan 0 0"), {"not a number"}));
  EXPECT_TRUE(mentions(refusal("LUT_1D_SIZE 2\nLUT_3D_SIZE 2"), {"second table"}));
  EXPECT_TRUE(mentions(refusal("LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1"), {"DOMAIN_MAX"}));
}

}  // namespace
}  // namespace warplight
