#pragma once

#include "core/ops/second_image.h"

namespace warplight {

/// Combines each sample with a number, or with the same sample of a second image. `Rule` names the
/// operation and gives `combine(a, b, full)`.
template <class Rule>
struct WithValue {
  static constexpr int cost = 2;
  WL_HD float operator()(float sample, const Site& /*site*/) const {
    return Rule::combine(sample, value, full);
  }

  float value;
  float full;
};

template <class Rule>
struct Arithmetic {
  static Operation declare() {
    return {.name = Rule::name,
            .group = Group::two_images,
            .help = Rule::help,
            .meaning = Rule::meaning,
            .parameters = {SecondImage::image_parameter(),
                           {.name = "value",
                            .help = "A number to use in place of an image",
                            .range = {-65535, 65535},
                            .usual = {0, 255},
                            .unit = "levels",
                            .excludes = {"image"}},
                           SecondImage::fit_parameter()},
            .starter = Rule::starter,
            .sees = Rule::sees,
            .tolerance = Rule::tolerance};
  }
  static void lower(const Step& step, auto& stages) {
    const Format format = stages.format();
    if (step.has("value")) {
      stages.add(WithValue<Rule>{format.from_levels(step.number("value")), format.full()});
    } else if (step.has("image")) {
      const SecondImage second = SecondImage::numbers(step, stages);
      stages.add(Arithmetic{second.covered, format.full()}, Given{.images = {second.node}});
    } else {
      throw Error("it has nothing to work with; give image=PATH, image=@NAME or value=NUMBER");
    }
  }

  static constexpr int cost = 3;
  static constexpr bool reads_second_image = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    if (!covered.contains(site.x, site.y)) return pixel;
    return pixel.map(site.other, [this](float a, float b) { return Rule::combine(a, b, full); });
  }

  Rect covered;
  float full;
};

struct Sum {
  static constexpr std::string_view name = "add";
  static constexpr std::string_view help = "Adds a second image or a number";
  static constexpr std::string_view meaning = "a + b, saturating on integer samples.";
  static constexpr std::string_view starter = "value=0";
  static constexpr Sees sees = Sees::samples;
  static constexpr Tolerance tolerance = exact;
  static WL_HD float combine(float a, float b, float /*full*/) { return a + b; }
};

struct Remainder {
  static constexpr std::string_view name = "subtract";
  static constexpr std::string_view help = "Subtracts a second image or a number";
  static constexpr std::string_view meaning = "a − b, saturating on integer samples.";
  static constexpr std::string_view starter = "value=0";
  static constexpr Sees sees = Sees::samples;
  static constexpr Tolerance tolerance = exact;
  static WL_HD float combine(float a, float b, float /*full*/) { return a - b; }
};

struct Product {
  static constexpr std::string_view name = "multiply";
  static constexpr std::string_view help = "Multiplies by a second image or a number";
  static constexpr std::string_view meaning = "a · b / 255, so white changes nothing.";
  static constexpr std::string_view starter = "value=255";
  static constexpr Sees sees = Sees::samples;
  static constexpr Tolerance tolerance = rounded;
  static WL_HD float combine(float a, float b, float full) { return a * (b / full); }
};

struct Distance {
  static constexpr std::string_view name = "difference";
  static constexpr std::string_view help = "Shows how far from a second image or a number";
  static constexpr std::string_view meaning = "The absolute value of a − b.";
  static constexpr std::string_view starter = "value=0";
  static constexpr Sees sees = Sees::data;
  static constexpr Tolerance tolerance = exact;
  static WL_HD float combine(float a, float b, float /*full*/) { return fabsf(a - b); }
};

using Add = Arithmetic<Sum>;
using Subtract = Arithmetic<Remainder>;
using Multiply = Arithmetic<Product>;
using Difference = Arithmetic<Distance>;

}  // namespace warplight
