#pragma once

#include "core/ops/photographic/amount.h"

// The operations that treat each of eight bands of hue in its own way.
namespace warplight {

constexpr std::array<std::string_view, 8> band_names = {"red",  "orange", "yellow", "green",
                                                        "aqua", "blue",   "purple", "magenta"};

/// A value for each band, as a stage's constants hold it: one for every 30° from 0 to 390.
struct HueBands {
  static constexpr int count = 14;

  static void append(const std::array<float, 8>& values, std::vector<float>& numbers) {
    // The bands that each entry is the mean of. Skies lie about 210°, and are all blue's.
    constexpr std::array<int, count> below = {0, 1, 2, 2, 3, 3, 4, 5, 5, 6, 7, 7, 0, 1};
    constexpr std::array<int, count> above = {0, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 0, 0, 1};
    for (int i = 0; i < count; ++i)
      numbers.push_back((values.at(below.at(i)) + values.at(above.at(i))) / 2);
  }

  /// From the values of the `which`th call to `append`.
  static WL_HD float at(const float* numbers, float degrees, int which = 0) {
    const float place = clamp_to(degrees * (1.F / 30), 0, 12);
    const auto index = static_cast<int>(place);
    const float below = numbers[which * count + index];
    return fmaf(place - static_cast<float>(index), numbers[which * count + index + 1] - below,
                below);
  }
};

struct Hsl {
  static constexpr std::array<std::string_view, 24> names = {
      "red-hue",         "orange-hue",        "yellow-hue",        "green-hue",
      "aqua-hue",        "blue-hue",          "purple-hue",        "magenta-hue",
      "red-saturation",  "orange-saturation", "yellow-saturation", "green-saturation",
      "aqua-saturation", "blue-saturation",   "purple-saturation", "magenta-saturation",
      "red-lightness",   "orange-lightness",  "yellow-lightness",  "green-lightness",
      "aqua-lightness",  "blue-lightness",    "purple-lightness",  "magenta-lightness"};

  static Operation declare() {
    constexpr std::array<std::string_view, 3> helps = {"100 turns it 30° towards the next band",
                                                       "−100 leaves gray, and 100 doubles it",
                                                       "Below 0 darkens"};
    std::vector<Parameter> parameters;
    for (std::size_t i = 0; i < names.size(); ++i)
      parameters.push_back(amount_parameter(names.at(i), helps.at(i / band_names.size())));
    return {
        .name = "hsl",
        .group = Group::colour,
        .help = "Changes the hue, saturation and lightness of each colour",
        .meaning =
            "The bands lie at the HSV hues 0, 30, 60, 120, 180, 210 to 240, 270 and 300, and a "
            "pixel "
            "between two gets a share of each. Hue and saturation keep the luma. Lightness is a "
            "gain that grows with the pixel's chroma, so gray stays as it is.",
        .parameters = parameters,
        .sees = Sees::srgb,
        .precision = Precision::photographic,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    std::vector<float> numbers;
    for (std::size_t first = 0; first < names.size(); first += band_names.size()) {
      std::array<float, 8> values{};
      for (std::size_t band = 0; band < values.size(); ++band)
        values.at(band) = amount_of(step, names.at(first + band));
      HueBands::append(values, numbers);
    }
    if (!stages.format().colour || std::ranges::count(numbers, 0.F) == std::ssize(numbers)) return;
    stages.add(Hsl{}, Given{constants_of(std::move(numbers))});
  }

  static constexpr int cost = 90;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    const HueAndChroma colour = hue_and_chroma(pixel);
    const auto amount = [&](int which) {
      return HueBands::at(site.constants, colour.degrees, which);
    };
    const Pixel turned = pure_hue(fmaf(30, amount(0), colour.degrees));
    const float chroma = colour.chroma * (1 + amount(1));
    const float gray = fmaf(-chroma, luma(turned), luma(pixel));
    const float gain = fmaf(0.5F * amount(2), colour.chroma / (colour.chroma + 0.1F), 1);
    return pixel.map(turned,
                     [=](float /*own*/, float pure) { return gain * fmaf(chroma, pure, gray); });
  }
};

struct Monochrome {
  static Operation declare() {
    std::vector<Parameter> parameters = {
        {.name = "filter",
         .help = "A glass filter's amounts, to which the others are added",
         .kind = ParameterKind::choice,
         .initial = "none",
         .choices = {"none", "yellow", "orange", "red", "green", "blue"}}};
    for (const std::string_view band : band_names)
      parameters.push_back(amount_parameter(band, "Above 0 lightens this colour"));
    return {.name = "monochrome",
            .group = Group::colour,
            .help = "Makes black and white, with a say in how light each colour becomes",
            .meaning =
                "With y the luma, and d the chroma times amount/100: y + d/2 where that lightens, "
                "and y²/(y − d) "
                "where it darkens. The bands are those of hsl.",
            .parameters = parameters,
            .sees = Sees::srgb,
            .precision = Precision::photographic,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (!stages.format().colour) return;
    constexpr std::array<std::array<float, 8>, 6> filters = {
        {{},
         {0.2F, 0.2F, 0.15F, 0.05F, -0.15F, -0.25F, -0.15F, 0},
         {0.45F, 0.35F, 0.15F, -0.15F, -0.4F, -0.45F, -0.2F, 0.2F},
         {0.8F, 0.5F, 0.1F, -0.4F, -0.7F, -0.7F, -0.2F, 0.5F},
         {-0.25F, -0.15F, 0.15F, 0.5F, 0.2F, -0.15F, -0.25F, -0.3F},
         {-0.25F, -0.45F, -0.6F, -0.4F, 0.3F, 0.9F, 0.7F, 0.3F}}};
    std::array<float, 8> values = filters.at(step.choice<std::size_t>("filter"));
    for (std::size_t band = 0; band < values.size(); ++band) {
      const float amount = values.at(band) + amount_of(step, band_names.at(band));
      values.at(band) = amount > 0 ? amount / 2 : amount;
    }
    std::vector<float> numbers;
    HueBands::append(values, numbers);
    stages.add(Monochrome{}, stages.format().in_gray(), Given{constants_of(std::move(numbers))});
  }

  static constexpr int cost = 45;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    const HueAndChroma colour = hue_and_chroma(pixel);
    const float gray = luma(pixel);
    const float change = HueBands::at(site.constants, colour.degrees) * colour.chroma;
    // It darkens as a gain does, and so never reaches black.
    const float level = larger(gray, 1e-6F);
    return pixel.with_gray(change >= 0 ? gray + change : gray * level / (level - change));
  }
};

}  // namespace warplight
