#include "core/text.h"
#include "engine/files/image_file.h"
#include "engine/files/raw_layout.h"
#include "support/errors.h"
#include "support/images.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

using namespace std::string_literals;
using Samples = std::vector<float>;

/// As the format's own document lays one out.
std::string npy(std::string_view type, std::string_view shape, const std::string& data,
                bool fortran = false) {
  const std::string header =
      concat("{'descr': ", type, ", 'fortran_order': ", fortran ? "True" : "False", ", 'shape': (",
             shape, "), }\n");
  return concat("\x93NUMPY\1\0"s, static_cast<char>(header.size()), '\0', header, data);
}

class Arrays : public testing::Test {
 protected:
  Image read(const std::string& bytes, const std::string& name = "a.npy") {
    folder_.write(name, bytes);
    return load_image(folder_ / name);
  }
  std::string refusal(const std::string& bytes, const std::string& name = "a.npy") {
    return error_of([&] { read(bytes, name); });
  }

  ScratchFolder folder_;
  Random random_{5};
};

TEST_F(Arrays, EveryFormatComesBackToTheBit) {
  for (const Format format : all_formats()) {
    const Image image = wide_noise_image({{13, 7}, format}, random_);
    EXPECT_TRUE(save_image(image, folder_ / "a.npy").empty());
    EXPECT_TRUE(identical(load_image(folder_ / "a.npy"), image)) << to_text(format);
    EXPECT_EQ((folder_.read("a.npy").find('\n') + 1) % 64, 0U);
  }
}

TEST_F(Arrays, AnyOrderOfAxesIsRead) {
  const std::string bytes = "\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17";
  const Samples counted = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const Samples turned = {1, 6, 11, 2, 7, 12, 3, 8, 13, 4, 9, 14, 5, 10, 15};
  for (const char* shape : {"3, 5", "1, 5, 3", "3, 5, 1", "1, 3, 5", "1, 1, 5, 3", "3L, 5L"})
    EXPECT_EQ(samples_of(read(npy("'|u1'", shape, bytes))), counted) << shape;
  EXPECT_EQ(read(npy("'|u1'", "3, 1, 5", bytes)).shape(), (Shape{{5, 1}, rgb8}));
  EXPECT_EQ(samples_of(read(npy("'|u1'", "3, 1, 5", bytes))), turned);
  EXPECT_EQ(samples_of(read(npy("'|u1'", "1, 3, 1, 5", bytes))), turned);
  EXPECT_EQ(samples_of(read(npy("'|u1'", "5, 3", bytes, true))), turned);
}

TEST_F(Arrays, OtherElementsKeepTheirNumbers) {
  EXPECT_EQ(samples_of(read(npy("'>u2'", "1, 2", "\1\2\3\4"))), (Samples{258, 772}));
  EXPECT_EQ(samples_of(read(npy("'|b1'", "1, 2", "\1\0"s))), (Samples{255, 0}));
  EXPECT_EQ(samples_of(read(npy("'<f2'", "1, 1", "\0\xB8"s))), Samples{-0.5});
  EXPECT_EQ(samples_of(read(npy("'<f8'", "1, 1", "\0\0\0\0\0\0\4\x40"s))), Samples{2.5});
  const Image signs = read(npy("'<i2'", "1, 2", "\xFE\xFF\0\1"s));
  EXPECT_EQ(samples_of(signs), (Samples{-2, 256}));
  EXPECT_TRUE(mentions(reading_notices(signs).at(0), {"int16", "float32"}));
  EXPECT_TRUE(mentions(error_of([&] { read(npy("'<i2'", "1, 1, 2", "\xFE\xFF\0\1"s)); }),
                       {"gray and alpha", "of its own"}));
}

TEST_F(Arrays, WhatIsNoImageIsNamed) {
  const std::string whole = npy("'<f4'", "2, 3", std::string(24, '\0'));
  for (std::size_t length = 0; length < whole.size(); ++length)
    EXPECT_TRUE(mentions(refusal(whole.substr(0, length)), {"a.npy", "truncated"})) << length;
  EXPECT_TRUE(mentions(refusal(npy("'|O'", "2, 3", "\x80\4")), {"pickled"}));
  EXPECT_TRUE(mentions(refusal("\x80\4\x95 and so on"), {"pickle"}));
  EXPECT_TRUE(mentions(refusal("PK\3\4 and so on"), {".npz"}));
  EXPECT_TRUE(mentions(refusal(npy("'<c8'", "1, 1", "12345678")), {"<c8", "float32"}));
  EXPECT_TRUE(mentions(refusal(npy("[('x', '<f4')]", "1, 1", "1234")), {"records"}));
  for (const char* shape : {"6,", "", "0, 3", "5, 5, 5", "2, 2, 2, 3"})
    EXPECT_TRUE(
        mentions(refusal(npy("'|u1'", shape, std::string(125, 'x'))), {"shape", "height, width"}))
        << shape;
  EXPECT_TRUE(
      mentions(refusal(npy("'|u1'", "99999999999999999999, 99999999999", "x")), {"truncated"}));
}

TEST_F(Arrays, ADumpOpensByTheLayoutInItsName) {
  EXPECT_EQ(samples_of(read("\1\2\3\4\5\6", "dump_2x1_bgr24.bin")), (Samples{3, 2, 1, 6, 5, 4}));
  // It starts as a BMP does, and its last row has no gap.
  EXPECT_EQ(samples_of(read("BM..\1\2", "dump.2x2.gray.pitch4.raw")), (Samples{'B', 'M', 1, 2}));
  EXPECT_EQ(samples_of(read("\1\2", "1x1-GRAY16.dat")), Samples{513});
  EXPECT_TRUE(mentions(reading_notices(read("123", "a_1x1_gray.raw")).at(0), {"3 frames"}));
  EXPECT_TRUE(mentions(refusal("12345", "a_2x1_rgb24.raw"), {"5 bytes", "takes 6", "truncated"}));
  EXPECT_TRUE(mentions(refusal("12345678", "a_3x2_gray.raw"), {"a pitch of 4"}));
  EXPECT_TRUE(mentions(refusal("12345678", "a.bin"), {"--size", "--type"}));
  EXPECT_TRUE(mentions(error_of([] { RawLayout::stated("4x4", "rgba", 15); }),
                       {"pitch of 15", "16 bytes"}));
  EXPECT_TRUE(
      mentions(error_of([] { RawLayout::stated("4x4", "yuv420p", 0); }), {"rgb24", "nv12"}));
}

}  // namespace
}  // namespace warplight
