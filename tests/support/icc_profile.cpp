#include "support/icc_profile.h"

#include <lcms2.h>

#include "engine/colour/profiles.h"

namespace warplight {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

Profile profile_of(Stored stored) {
  const cmsCIExyY white{0.3127, 0.3290, 1};
  cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}};
  if (stored == Stored::adobe_rgb) primaries.Green = {0.21, 0.71, 1};
  if (stored == Stored::display_p3) primaries = {{0.68, 0.32, 1}, {0.265, 0.69, 1}, primaries.Blue};
  const std::array<double, 5> srgb = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      stored == Stored::linear      ? cmsBuildGamma(nullptr, 1)
      : stored == Stored::adobe_rgb ? cmsBuildGamma(nullptr, 563. / 256)
                                    : cmsBuildParametricToneCurve(nullptr, 4, srgb.data()),
      cmsFreeToneCurve);
  const std::array curves = {curve.get(), curve.get(), curve.get()};
  return {cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile};
}

std::string bytes_of(Stored stored) {
  const Profile profile = profile_of(stored);
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes;
}

}  // namespace

std::string icc_profile(Stored stored) {
  // A profile holds the time at which it was made.
  static const std::array<std::string, 4> all = {bytes_of(all_stored[0]), bytes_of(all_stored[1]),
                                                 bytes_of(all_stored[2]), bytes_of(all_stored[3])};
  return all.at(static_cast<std::size_t>(stored));
}

Image tagged(const Image& image, Stored stored) {
  Image same(
      {image.shape().size, image.shape().format.in_space(space_of_profile(icc_profile(stored)))},
      image.owned().buffer);
  same.metadata = image.metadata;
  return same;
}

Image by_little_cms(const Image& image, Stored from, Stored to) {
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
      cmsCreateTransform(profile_of(from).get(), TYPE_RGB_FLT, profile_of(to).get(), TYPE_RGB_FLT,
                         INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE),
      cmsDeleteTransform);
  const Image result(image.shape());
  const float full = image.shape().format.full();
  for_each_pixel(image.shape().bounds(), [&](int x, int y) {
    Pixel pixel = load_pixel(image.rows(), x, y).map([&](float sample) { return sample / full; });
    cmsDoTransform(transform.get(), &pixel, &pixel, 1);
    store_pixel(result.rows(), x, y, pixel.map([&](float sample) { return sample * full; }));
  });
  return tagged(result, to);
}

}  // namespace warplight
