#include "engine/editing/vocabulary.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "engine/editing/preset_layer.h"

namespace warplight {
namespace {

using Words = std::map<std::string_view, std::string_view>;

std::string title_in(const Words& titles, std::string_view name) {
  if (titles.contains(name)) return std::string(titles.at(name));
  std::string title(name);
  std::ranges::replace(title, '-', ' ');
  title.front() = static_cast<char>(std::toupper(title.front()));
  return title;
}

}  // namespace

std::string title_of(const Operation& operation) {
  static const Words titles = {{"develop", "Develop RAW"},
                               {"lens", "Lens correction"},
                               {"hsl", "Colour mixer"},
                               {"lut", "Look-up table"},
                               {"code", "Pixel function"},
                               {"kernel", "CUDA kernel"},
                               {"clahe", "CLAHE"},
                               {"tophat", "Top hat"},
                               {"blackhat", "Black hat"},
                               {"gradient", "Morphological gradient"},
                               {"convert", "Convert colours"},
                               {"abs", "Absolute value"},
                               {"min", "Minimum"},
                               {"max", "Maximum"},
                               {"weighted", "Weighted sum"},
                               {"and", "Bitwise and"},
                               {"or", "Bitwise or"},
                               {"xor", "Bitwise xor"},
                               {"grade", "Colour grade"},
                               {"color-matrix", "Colour matrix"},
                               {"mask-linear", "Gradient mask"},
                               {"mask-radial", "Ellipse mask"},
                               {"mask-polygon", "Polygon mask"},
                               {"mask-brush", "Brush mask"},
                               {"mask-range", "Range mask"},
                               {"mask-refine", "Refined mask"}};
  return title_in(titles, operation.name);
}

std::string title_of(const Step& step) {
  return title_of(step.operation()) + (is_of_preset(step) ? " (preset)" : "");
}

std::string title_of(const Parameter& parameter) {
  static const Words titles = {{"sigma", "Radius (sigma)"},
                               {"sigma-y", "Sigma, down"},
                               {"std", "Deviation"},
                               {"from", "Works on"},
                               {"as", "Name"},
                               {"mix", "Strength"},
                               {"stops", "Exposure"},
                               {"degrees", "Angle"},
                               {"color", "Colour"},
                               {"dx", "Source, across"},
                               {"dy", "Source, down"},
                               {"x1", "Start x"},
                               {"y1", "Start y"},
                               {"x2", "End x"},
                               {"y2", "End y"}};
  return title_in(titles, parameter.name);
}

std::string_view synonyms_of(const Operation& operation) {
  static const Words synonyms = {
      {"tone", "recover highlights shadows backlit fill light blown sky clarity texture hdr"},
      {"develop", "raw demosaic kelvin white balance highlights camera"},
      {"lens", "lensfun profile barrel pincushion chromatic aberration fringe keystone upright"},
      {"exposure", "brighten darken brightness lighter darker"},
      {"white-balance", "warm cool temperature cast color kelvin"},
      {"monochrome", "black and white b&w bw greyscale grayscale"},
      {"gray", "grey greyscale grayscale"},
      {"denoise", "noise reduction iso speckle clean"},
      {"sharpen", "unsharp crisp focus detail"},
      {"blur", "soften smooth gaussian"},
      {"curves", "contrast s-curve fade matte"},
      {"hsl", "color mixer selective skin foliage"},
      {"grade", "split toning color grading sepia teal orange"},
      {"dehaze", "fog mist haze"},
      {"rotate", "turn tilt portrait landscape"},
      {"flip", "mirror"},
      {"resize", "scale shrink enlarge downsample web"},
      {"clone", "stamp copy"},
      {"lut", "cube film emulation"},
      {"invert", "negative"},
      {"code", "shader formula expression custom"},
      {"kernel", "gpu custom"},
      {"convert", "cvtcolor hsv hls lab ycrcb bgr bayer demosaic nv12 yuv"},
      {"components", "blobs count label connected objects"},
      {"measure", "mean deviation statistics minimum maximum"},
      {"perspective", "keystone homography scan document warp corners"},
      {"affine", "warp shear translate matrix"},
      {"undistort", "lens barrel calibration camera"},
      {"pad", "border margin"},
      {"weighted", "addweighted"},
      {"threshold", "binarise binarize"}};
  return synonyms.contains(operation.name) ? synonyms.at(operation.name) : std::string_view();
}

}  // namespace warplight
