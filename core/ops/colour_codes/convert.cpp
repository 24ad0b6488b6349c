#include "core/ops/colour_codes/convert.h"

#include "core/plan/lowering.h"

namespace warplight {
namespace {

/// A code is two names round a 2.
std::pair<std::string, std::string> names_in(const std::string& code) {
  const std::size_t two = code.find('2');
  return {code.substr(0, two), code.substr(two + 1)};
}

void check_is_gray(const Lowering& stages, std::string_view code, std::string_view what) {
  if (stages.format().channels() == 1) return;
  throw Error(concat(code, " takes ", what, " as one channel, and this image is ",
                     to_text(stages.format())));
}

void from_bayer(std::string_view code, std::string_view pattern, bool to_bgr, Lowering& stages) {
  check_is_gray(stages, code, "a sensor's mosaic");
  // OpenCV's names of two letters start at the second pixel of the second row, and list blue as
  // red.
  constexpr std::array<std::string_view, 8> patterns = {"rggb", "grbg", "gbrg", "bggr",
                                                        "bg",   "gb",   "gr",   "rg"};
  const auto place = static_cast<int>(std::ranges::find(patterns, pattern) - patterns.begin()) % 4;
  const int red = to_bgr ? 3 - place : place;
  const Format format = stages.format();
  stages.add(Demosaic{stages.size(), red % 2, red / 2, format.depth == Depth::f32 ? 0 : 0.125F},
             format.in_colour());
}

void from_nv12(std::string_view code, Lowering& stages) {
  check_is_gray(stages, code, "a frame's planes");
  const Size size = stages.size();
  if (stages.format().depth != Depth::u8 || size.width % 2 != 0 || size.height % 3 != 0) {
    throw Error(concat(code,
                       " takes 8 bits, an even width, and a row of chroma under every two of luma, "
                       "as 1920×1620 has for 1920×1080; this image is ",
                       to_text(stages.node().shape)));
  }
  const int height = size.height / 3 * 2;
  stages.add(FromNv12{height, code.ends_with("nv21"), contains(code, "bgr")},
             Shape{{size.width, height}, stages.format().in_colour()},
             Given{.images = {stages.node()}});
}

void from_rgb(std::string_view to, Lowering& stages) {
  const Format format = stages.format();
  const float sixth = turn_of(format) / 6;
  if (to == "hsv" && format.depth == Depth::u8) return stages.add(BytesToHsv{});
  if (to == "hsv") return stages.add(ToHue<false>{sixth, format.full()});
  if (to == "hls") return stages.add(ToHue<true>{sixth, format.full()});
  if (to == "ycrcb") return stages.add(ToYCrCb{YCrCbUnits::of(format.depth)});
  if (to == "bgr") return stages.add(SwapRedAndBlue{});
  if (to == "gray") return stages.need_gray();
  if (to != "lab") return;
  stages.convert(nullptr, Depth::f32, true);
  stages.add(LightToLab{LabUnits::of(format.depth)}, stages.format().as_data());
  stages.convert(format.depth);
}

void to_rgb(std::string_view from, Lowering& stages) {
  const Format format = stages.format();
  if (from == "hsv" || from == "hls")
    return stages.add(
        FromHue{from == "hls", 1 / turn_of(format), format.full(), 1 / format.full()});
  if (from == "ycrcb") return stages.add(FromYCrCb{YCrCbUnits::of(format.depth)});
  if (from == "bgr") return stages.add(SwapRedAndBlue{});
  if (from != "lab") return;
  stages.convert(Depth::f32);
  stages.add(LabToLight(LabUnits::of(format.depth)), stages.format().in_space(nullptr, true));
  stages.convert(nullptr, format.depth);
}

}  // namespace

Operation Convert::declare() {
  return {
      .name = "convert",
      .group = Group::colour,
      .help = "Converts to or from HSV, HLS, Lab, YCrCb or BGR, or from Bayer or NV12",
      .meaning =
          "OpenCV's cvtColor, on the samples as they are stored. Images are RGB, so use the bgr "
          "codes only on data in that order. On 8 bits hue runs to 180, L to 255, and a and b lie "
          "round 128. On 16 bits those are 257 times as large. In float hue runs to 360 and L to "
          "100, and a and b lie round 0. Bayer is bilinear, and NV12 is BT.601 of limited range.",
      .parameters =
          {{.name = "code",
            .help = "OpenCV's name for it, without COLOR_",
            .kind = ParameterKind::choice,
            .initial = "rgb2hsv",
            .choices = {"rgb2hsv",       "hsv2rgb",       "rgb2hls",       "hls2rgb",
                        "rgb2lab",       "lab2rgb",       "rgb2ycrcb",     "ycrcb2rgb",
                        "rgb2bgr",       "bgr2rgb",       "rgb2gray",      "gray2rgb",
                        "bgr2hsv",       "hsv2bgr",       "bgr2hls",       "hls2bgr",
                        "bgr2lab",       "lab2bgr",       "bgr2ycrcb",     "ycrcb2bgr",
                        "bgr2gray",      "gray2bgr",      "bayerbg2rgb",   "bayergb2rgb",
                        "bayerrg2rgb",   "bayergr2rgb",   "bayerbg2bgr",   "bayergb2bgr",
                        "bayerrg2bgr",   "bayergr2bgr",   "bayerrggb2rgb", "bayergrbg2rgb",
                        "bayerbggr2rgb", "bayergbrg2rgb", "bayerrggb2bgr", "bayergrbg2bgr",
                        "bayerbggr2bgr", "bayergbrg2bgr", "yuv2rgb_nv12",  "yuv2bgr_nv12",
                        "yuv2rgb_nv21",  "yuv2bgr_nv21"}}},
      .sees = Sees::data,
      .tolerance = rounded};
}

void Convert::lower(const Step& step, Lowering& stages) {
  constexpr std::string_view bayer = "bayer";
  const std::string code = step.text("code");
  const auto [from, to] = names_in(code);
  stages.make_data();
  if (from.starts_with(bayer))
    return from_bayer(code, std::string_view(from).substr(bayer.size()), to == "bgr", stages);
  if (from == "yuv") return from_nv12(code, stages);
  stages.need_colour();
  to_rgb(from, stages);
  from_rgb(to, stages);
}

}  // namespace warplight
