#include "engine/colour/statement.h"

#include <map>

#include "core/error.h"
#include "core/image/colour.h"
#include "core/text.h"
#include "cpu/parallel.h"

namespace warplight {
namespace {

constexpr int unspecified = 2;
constexpr int pq_transfer = 16;
constexpr int hlg_transfer = 18;

template <class Meaning>
const Meaning& look_up(const std::map<int, Meaning>& table, int code, std::string_view what) {
  const auto found = table.find(code == 0 ? unspecified : code);
  if (found == table.end())
    throw Error(concat("code ", code, " for its ", what, " is not supported"));
  return found->second;
}

const Primaries& primaries_of(int code) {
  constexpr std::array<double, 2> illuminant_c = {0.310, 0.316};
  constexpr Primaries smpte_170 = {{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}, d65}};
  static const std::map<int, Primaries> table = {
      {1, srgb_primaries},
      {unspecified, srgb_primaries},
      {4, {{{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, illuminant_c}}},
      {5, {{{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}, d65}}},
      {6, smpte_170},
      {7, smpte_170},
      {8, {{{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, illuminant_c}}},
      {9, bt2020_primaries},
      {11, {{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.314, 0.351}}}},
      {12, display_p3_primaries},
      {22, {{{0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}, d65}}}};
  return look_up(table, code, "primaries");
}

const TransferCurve& curve_of(int code) {
  static const std::map<int, TransferCurve> table = {
      {1, bt709_curve},
      {unspecified, srgb_curve},
      {4, gamma_curve(2.2F)},
      {5, gamma_curve(2.8F)},
      {6, bt709_curve},
      {7, {1 / 0.45F, 1 / 1.1115F, 0.1115F / 1.1115F, 0.25F, 0.0912F}},
      {8, {}},
      {11, bt709_curve},
      {12, bt709_curve},
      {13, srgb_curve},
      {14, bt709_curve},
      {15, bt709_curve}};
  return look_up(table, code, "curve");
}

/// SMPTE ST 2084, in cd/m².
double pq_luminance(double signal) {
  const double root = std::pow(signal, 1 / 78.84375);
  return 10000 * std::pow(std::max(root - 0.8359375, 0.) / (18.8515625 - 18.6875 * root),
                          1 / 0.1593017578125);
}

/// ITU-R BT.2100: the light of the scene, from 0 to 1.
double hlg_scene_light(double signal) {
  return signal <= 0.5 ? signal * signal / 3
                       : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

/// What BT.2100's reference display, of 1000 cd/m², makes of that.
Pixel hlg_displayed(Pixel scene) {
  const float luminance = 0.2627F * scene.r + 0.6780F * scene.g + 0.0593F * scene.b;
  const float gain = 1000.F / reference_white * std::pow(luminance, 0.2F);
  return scene.map([=](float light) { return light * gain; });
}

}  // namespace

ColourStatement ColourStatement::of_profile(std::string_view icc) {
  // A profile can only approximate an HDR signal, so it names one by its code points too.
  const std::string codes = cicp_of_profile(icc);
  if (!codes.empty() && (codes[1] == pq_transfer || codes[1] == hlg_transfer))
    return of_code_points(codes[0], codes[1]);
  return {space_of_profile(icc)};
}

ColourStatement ColourStatement::of_code_points(int primaries, int transfer) {
  if (transfer != pq_transfer && transfer != hlg_transfer)
    return {space_of(primaries_of(primaries), curve_of(transfer))};
  return {recoded_space(primaries_of(primaries)),
          transfer == pq_transfer ? Signal::pq : Signal::hlg};
}

void recode(Signal signal, const Rows& from, const Rows& to, const std::stop_token& stop) {
  const float full = from.shape.format.full();
  constexpr int codes = 65535;
  std::vector<float> light_of_code;
  for (int code = 0; signal != Signal::linear && code <= codes; ++code) {
    const double value = static_cast<double>(code) / codes;
    light_of_code.push_back(static_cast<float>(
        signal == Signal::pq ? pq_luminance(value) / reference_white : hlg_scene_light(value)));
  }
  const auto light_of = [&](float sample) {
    return signal == Signal::linear
               ? sample / full
               : light_of_code[static_cast<int>(round_sample(sample * (codes / full), codes))];
  };
  for_each_band(
      strips_of(to.window, to.window.height / 16), stop, [&](std::size_t /*index*/, Rect band) {
        for_each_pixel(band, [&](int x, int y) {
          Pixel pixel = load_pixel(from, x, y).map(light_of);
          pixel.a /= full;
          store_pixel(to, x, y,
                      (signal == Signal::hlg ? hlg_displayed(pixel) : pixel).map(linear_to_srgb));
        });
      });
}

}  // namespace warplight
