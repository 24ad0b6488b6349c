#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/image/colour_space.h"

// Colour spaces from what files say of them, through Little CMS. Any thread may ask, and the same
// statement always gives the same address.
namespace warplight {

/// CIE x and y of red, green, blue and white.
using Primaries = std::array<std::array<double, 2>, 4>;

constexpr std::array<double, 2> d65 = {0.3127, 0.3290};
constexpr Primaries srgb_primaries = {{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, d65}};
constexpr Primaries adobe_rgb_primaries = {{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, d65}};
constexpr Primaries display_p3_primaries = {{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, d65}};
constexpr Primaries bt2020_primaries = {{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, d65}};

constexpr TransferCurve gamma_curve(float exponent) { return {exponent, 1, 0, 0, 0}; }
constexpr TransferCurve adobe_rgb_curve = gamma_curve(563.F / 256);
constexpr TransferCurve bt709_curve{1 / 0.45F, 1 / 1.099F, 0.099F / 1.099F, 1 / 4.5F, 0.081F};

/// An Error, which gives the cause alone, unless it is a sound profile for RGB or gray.
const ColourSpace* space_of_profile(std::string_view icc);

/// Null if that is sRGB. An Error if the primaries span no colours.
const ColourSpace* space_of(const Primaries& primaries, const TransferCurve& curve);

/// For light that is given the sRGB curve as it is read.
const ColourSpace* recoded_space(const Primaries& primaries);

/// Takes 16-bit RGB samples of a colour space, or of sRGB if it is null, to a monitor's. An Error,
/// which gives the cause alone, if the monitor's profile is not sound.
void convert_for_monitor(std::span<std::uint16_t> samples, const ColourSpace* space,
                         std::string_view monitor_icc);

/// The four code points of a profile's `cicp` tag, or nothing.
std::string cicp_of_profile(std::string_view icc);

}  // namespace warplight
