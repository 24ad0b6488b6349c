#pragma once

#include <array>

#include "core/image/image.h"

// Colour profiles and conversions straight from Little CMS, to check Warplight's own against.
namespace warplight {

enum class Stored { srgb, linear, adobe_rgb, display_p3 };

constexpr std::array<Stored, 4> all_stored = {Stored::srgb, Stored::linear, Stored::adobe_rgb,
                                              Stored::display_p3};

std::string icc_profile(Stored stored);

/// The same samples, said to be in that space.
Image tagged(const Image& image, Stored stored);

/// The same look from RGB in one space to another, at the same depth. It is tagged too.
Image by_little_cms(const Image& image, Stored from, Stored to);

}  // namespace warplight
