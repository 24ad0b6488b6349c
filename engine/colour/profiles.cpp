#include "engine/colour/profiles.h"

#include <lcms2.h>

#include <map>
#include <mutex>
#include <optional>

#include "core/chain/parameter.h"
#include "core/error.h"

namespace warplight {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using Curve = std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)>;
using Triple = std::array<float, 3>;

constexpr int curve_points = 1024;
constexpr float one_level = 1.F / 255;

Profile opened(std::string_view icc) {
  return {cmsOpenProfileFromMem(icc.data(), icc.size()), cmsCloseProfile};
}

std::string bytes_of(const Profile& profile, const char* description) {
  if (!profile) throw Error("its primaries span no colours");
  const std::unique_ptr<cmsMLU, decltype(&cmsMLUfree)> text(cmsMLUalloc(nullptr, 1), cmsMLUfree);
  cmsMLUsetASCII(text.get(), "en", "US", description);
  cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, text.get());
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  std::string bytes(size, '\0');
  if (cmsSaveProfileToMem(profile.get(), bytes.data(), &size) == 0)
    throw Error("its primaries span no colours");
  // A fixed date, the first of January 2000, so that the same job writes the same bytes.
  constexpr std::array<unsigned char, 12> date = {0x07, 0xD0, 0, 1, 0, 1};
  std::ranges::copy(date, bytes.begin() + 24);
  return bytes;
}

Curve curve_of(const TransferCurve& curve) {
  const std::array<double, 5> terms = {curve.exponent, curve.in_gain, curve.in_offset,
                                       curve.toe_slope, curve.toe_end};
  const bool is_power = curve.toe_end == 0 || curve == TransferCurve{};
  return {cmsBuildParametricToneCurve(nullptr, is_power ? 1 : 4, terms.data()), cmsFreeToneCurve};
}

std::string rgb_profile(const Primaries& primaries, const Curve& curve,
                        const char* name = "Warplight RGB") {
  const auto point = [&](int i) { return cmsCIExyY{primaries.at(i)[0], primaries.at(i)[1], 1}; };
  const cmsCIExyY white = point(3);
  const cmsCIExyYTRIPLE colours{point(0), point(1), point(2)};
  const std::array curves = {curve.get(), curve.get(), curve.get()};
  return bytes_of({white.y > 0 ? cmsCreateRGBProfile(&white, &colours, curves.data()) : nullptr,
                   cmsCloseProfile},
                  name);
}

/// What other programs show the profile as.
const char* name_of(const Primaries& primaries, const TransferCurve& curve) {
  if (primaries == display_p3_primaries && curve == srgb_curve) return "Display P3 (Warplight)";
  if (primaries == adobe_rgb_primaries && curve == adobe_rgb_curve)
    return "Compatible with Adobe RGB (1998)";
  return "Warplight RGB";
}

std::string gray_profile(const Curve& curve) {
  return bytes_of({cmsCreateGrayProfile(cmsD50_xyY(), curve.get()), cmsCloseProfile},
                  "Warplight gray");
}

/// Asks a profile what its samples mean, which treats every kind of profile alike.
class Probe {
 public:
  explicit Probe(std::string_view icc) {
    const Profile profile = opened(icc);
    if (!profile) throw Error("it is damaged");
    gray_ = cmsGetColorSpace(profile.get()) == cmsSigGrayData;
    if (!gray_ && cmsGetColorSpace(profile.get()) != cmsSigRgbData)
      throw Error("it is for neither RGB nor gray");
    const Profile xyz(cmsCreateXYZProfile(), cmsCloseProfile);
    transform_.reset(cmsCreateTransform(profile.get(), gray_ ? TYPE_GRAY_FLT : TYPE_RGB_FLT,
                                        xyz.get(), TYPE_XYZ_FLT, INTENT_RELATIVE_COLORIMETRIC,
                                        cmsFLAGS_NOOPTIMIZE));
    if (!transform_ || !(xyz_of({1, 1, 1})[1] > 0)) throw Error("it is damaged");
  }

  [[nodiscard]] bool is_gray() const { return gray_; }
  /// Adapted to D50, with 1 for the luminance of white.
  [[nodiscard]] Triple xyz_of(Triple samples) const {
    Triple xyz{};
    cmsDoTransform(transform_.get(), samples.data(), xyz.data(), 1);
    return xyz;
  }
  /// Its columns are red, green and blue at full scale.
  [[nodiscard]] Matrix3 colorants() const {
    Matrix3 matrix;
    for (int x = 0; x < 3; ++x) {
      Triple pure{};
      pure.at(x) = 1;
      for (int y = 0; y < 3; ++y) matrix.rows.at(y).at(x) = xyz_of(pure).at(y);
    }
    return matrix;
  }

 private:
  std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform_{nullptr, cmsDeleteTransform};
  bool gray_ = false;
};

Triple times(const Matrix3& matrix, Triple vector) {
  Triple product{};
  for (int y = 0; y < 3; ++y) {
    const std::array<double, 3>& row = matrix.rows.at(y);
    product.at(y) =
        static_cast<float>(row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2]);
  }
  return product;
}

float encoded(float light) { return srgb_curve.inverse()(light); }

const Matrix3& xyz_to_srgb() {
  static const Matrix3 matrix =
      Probe(rgb_profile(srgb_primaries, curve_of(srgb_curve))).colorants().inverse();
  return matrix;
}

/// The light of each colour for `curve_points` neutral samples from black to white.
std::vector<Triple> ramp_of(const Probe& probe, const Matrix3& from_xyz) {
  std::vector<Triple> ramp;
  for (int i = 0; i < curve_points; ++i) {
    const float value = static_cast<float>(i) / (curve_points - 1);
    const Triple xyz = probe.xyz_of({value, value, value});
    ramp.push_back(probe.is_gray() ? Triple{xyz[1], xyz[1], xyz[1]} : times(from_xyz, xyz));
  }
  return ramp;
}

/// The standard curve that a ramp follows to within a fraction of a level, if there is one. Many
/// profiles hold theirs as a table, and the small ones of the web as a coarse table.
std::optional<TransferCurve> curve_through(const std::vector<Triple>& ramp) {
  const auto follows = [&](const TransferCurve& curve, float bound) {
    for (int i = 0; i < curve_points; ++i) {
      const float wanted = encoded(curve(static_cast<float>(i) / (curve_points - 1)));
      if (!std::ranges::all_of(
              ramp[i], [&](float light) { return std::abs(encoded(light) - wanted) <= bound; }))
        return false;
    }
    return true;
  };
  if (follows(srgb_curve, one_level)) return srgb_curve;
  constexpr int middle = curve_points / 2;
  const float exponent = std::log(ramp[middle][1]) / std::log(float{middle} / (curve_points - 1));
  constexpr TransferCurve lightness{3, 1 / 1.16F, 0.16F / 1.16F, 27.F / 243.89F, 0.08F};
  constexpr TransferCurve romm{1.8F, 1, 0, 1.F / 16, 1.F / 32};
  for (const TransferCurve& curve :
       {TransferCurve{}, gamma_curve(std::max(exponent, 0.1F)), bt709_curve, lightness, romm}) {
    if (follows(curve, one_level / 4)) return curve;
  }
  return std::nullopt;
}

/// Whether the colours are sums of the three primaries' own, and white is the sum of all.
bool is_additive(const Probe& probe, const Matrix3& colorants, const std::vector<Triple>& ramp) {
  constexpr float bound = 1e-3F;
  constexpr std::array<int, 4> places = {0, 300, 700, curve_points - 1};
  const auto near = [](Triple a, Triple b, float most) {
    return std::ranges::equal(a, b, [=](float x, float y) { return std::abs(x - y) <= most; });
  };
  for (int i = 0; i < 64; ++i) {
    Triple samples{};
    Triple light{};
    for (int c = 0; c < 3; ++c) {
      const int place = places.at(i >> (2 * c) & 3);
      samples.at(c) = static_cast<float>(place) / (curve_points - 1);
      light.at(c) = ramp.at(place).at(c);
    }
    if (!near(probe.xyz_of(samples), times(colorants, light), bound)) return false;
  }
  return near(times(xyz_to_srgb() * colorants, {1, 1, 1}), {1, 1, 1}, 10 * bound);
}

/// A profile's 16-bit fractions leave white a little off, and sRGB's own primaries too.
Matrix3 tidied(Matrix3 matrix) {
  constexpr double as_good_as_equal = 0.002;
  double furthest = 0;
  for (int y = 0; y < 3; ++y) {
    std::array<double, 3>& row = matrix.rows.at(y);
    const double sum = row[0] + row[1] + row[2];
    for (int x = 0; x < 3; ++x) {
      row.at(x) /= sum;
      furthest = std::max(furthest, std::abs(row.at(x) - (x == y ? 1 : 0)));
    }
  }
  return furthest < as_good_as_equal ? Matrix3{} : matrix;
}

Primaries primaries_of(const Matrix3& colorants) {
  Primaries primaries{{{}, {}, {}, {cmsD50_xyY()->x, cmsD50_xyY()->y}}};
  const auto& [x, y, z] = colorants.rows;
  for (int i = 0; i < 3; ++i) {
    const double sum = x.at(i) + y.at(i) + z.at(i);
    primaries.at(i) = {x.at(i) / sum, y.at(i) / sum};
  }
  return primaries;
}

/// Laid out as a .cube file's is, and giving samples under the sRGB curve.
std::shared_ptr<const FileContent> table_of(const std::vector<Triple>& light, int side) {
  const Image table(
      {{3 * side, static_cast<int>(light.size()) / side}, {Depth::f32, false, false}});
  auto* out = table.rows().at<float>(0, 0);
  for (const Triple& point : light) out = std::ranges::transform(point, out, encoded).out;
  return std::make_shared<const FileContent>(FileContent{table});
}

std::shared_ptr<const FileContent> cube_of(const Probe& probe) {
  constexpr int side = 52;
  const auto value = [](int point) { return static_cast<float>(point % side) / (side - 1); };
  std::vector<Triple> light;
  for (int i = 0; i < side * side * side; ++i) {
    light.push_back(
        times(xyz_to_srgb(), probe.xyz_of({value(i), value(i / side), value(i / side / side)})));
  }
  return table_of(light, side);
}

ColourSpace analysed(std::string_view icc) {
  const Probe probe(icc);
  const Matrix3 colorants = probe.is_gray() ? xyz_to_srgb().inverse() : probe.colorants();
  std::vector<Triple> ramp = ramp_of(probe, colorants.inverse());
  const bool additive = probe.is_gray() || is_additive(probe, colorants, ramp);
  const std::optional<TransferCurve> curve = additive ? curve_through(ramp) : std::nullopt;

  ColourSpace space{.curve = curve.value_or(srgb_curve)};
  if (additive) space.to_srgb = tidied(xyz_to_srgb() * colorants);
  if (!curve) space.table = additive ? table_of(ramp, curve_points) : cube_of(probe);
  (probe.is_gray() ? space.gray_profile : space.rgb_profile) = icc;
  if (curve == srgb_curve) return space;

  if (space.to_srgb != Matrix3{})
    space.with_srgb_curve = space_of(primaries_of(colorants), srgb_curve);
  std::vector<float> luminances;
  for (const Triple& light : ramp_of(probe, {})) luminances.push_back(light[1]);
  const Curve neutral =
      curve ? curve_of(*curve)
            : Curve(cmsBuildTabulatedToneCurveFloat(nullptr, curve_points, luminances.data()),
                    cmsFreeToneCurve);
  if (probe.is_gray()) {
    space.rgb_profile = rgb_profile(srgb_primaries, neutral);
  } else {
    space.gray_profile = gray_profile(neutral);
  }
  return space;
}

template <class Make>
const ColourSpace* interned(std::string key, Make make) {
  // Never freed, because threads that outlive `main` may still hold a Format.
  static auto& spaces = *new std::map<std::string, ColourSpace>;
  static std::recursive_mutex mutex;
  const std::scoped_lock lock(mutex);
  if (const auto found = spaces.find(key); found != spaces.end()) return &found->second;
  return &spaces.emplace(std::move(key), make()).first->second;
}

}  // namespace

const ColourSpace* space_of_profile(std::string_view icc) {
  return interned(std::string(icc), [&] { return analysed(icc); });
}

const ColourSpace* space_of(const Primaries& primaries, const TransferCurve& curve) {
  const ColourSpace* space =
      space_of_profile(rgb_profile(primaries, curve_of(curve), name_of(primaries, curve)));
  return space->is_srgb() ? nullptr : space;
}

const ColourSpace* recoded_space(const Primaries& primaries) {
  ColourSpace space = ColourSpace::of(space_of(primaries, srgb_curve));
  space.recoded = true;
  return interned("recoded " + space.rgb_profile, [&] { return space; });
}

void convert_for_monitor(std::span<std::uint16_t> samples, const ColourSpace* space,
                         std::string_view monitor_icc) {
  const std::string& own = ColourSpace::of(space).rgb_profile;
  const Profile from =
      own.empty() ? Profile(cmsCreate_sRGBProfile(), cmsCloseProfile) : opened(own);
  const Profile to = opened(monitor_icc);
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
      from && to ? cmsCreateTransform(from.get(), TYPE_RGB_16, to.get(), TYPE_RGB_16,
                                      INTENT_RELATIVE_COLORIMETRIC,
                                      cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_NOOPTIMIZE)
                 : nullptr,
      cmsDeleteTransform);
  if (!transform) throw Error("it is damaged, or not for RGB");
  cmsDoTransform(transform.get(), samples.data(), samples.data(), samples.size() / 3);
}

std::string cicp_of_profile(std::string_view icc) {
  constexpr auto cicp_tag = static_cast<cmsTagSignature>(0x63696370);
  const Profile profile = opened(icc);
  std::array<char, 12> tag{};
  if (!profile || cmsReadRawTag(profile.get(), cicp_tag, tag.data(), tag.size()) != tag.size())
    return {};
  return {tag.begin() + 8, tag.end()};
}

}  // namespace warplight
