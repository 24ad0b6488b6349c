#pragma once

#include "core/ops/second_image.h"

namespace warplight {

/// The numbers that a rule of arithmetic works with besides its two samples.
struct Terms {
  float full;
  std::array<float, 3> own = {};
};

/// What a rule has unless it says otherwise.
struct PlainRule {
  static constexpr Sees sees = Sees::samples;
  static constexpr Tolerance tolerance = exact;
  /// It leaves a sample as it is where the second image is white, and not where that is black.
  static constexpr bool ignores_white = false;
  static std::vector<Parameter> parameters() { return {}; }
  static std::array<float, 3> terms(const Step& /*step*/, Format /*format*/) { return {}; }
};

/// Combines each sample with a number. `Rule` names the operation and gives `combine(a, b, terms)`.
template <class Rule>
struct WithValue {
  static constexpr int cost = 2;
  WL_HD float operator()(float sample, const Site& /*site*/) const {
    return Rule::combine(sample, value, terms);
  }

  float value;
  Terms terms;
};

/// The same with the sample of a second image.
template <class Rule>
struct Arithmetic {
  using Combining = Rule;

  static Operation declare() {
    std::vector<Parameter> parameters = {SecondImage::image_parameter(),
                                         {.name = "value",
                                          .help = "A number to use in place of an image",
                                          .range = {-65535, 65535},
                                          .usual = {0, 255},
                                          .unit = "levels",
                                          .excludes = {"image"}}};
    std::ranges::copy(Rule::parameters(), std::back_inserter(parameters));
    parameters.push_back(SecondImage::fit_parameter());
    return {.name = Rule::name,
            .group = Group::two_images,
            .help = Rule::help,
            .meaning = Rule::meaning,
            .parameters = parameters,
            .starter = Rule::starter,
            .sees = Rule::sees,
            .tolerance = Rule::tolerance};
  }
  static void lower(const Step& step, auto& stages) {
    const Format format = stages.format();
    const Terms terms{format.full(), Rule::terms(step, format)};
    if (step.has("value")) {
      stages.add(WithValue<Rule>{format.from_levels(step.number("value")), terms});
    } else if (step.has("image")) {
      const SecondImage second =
          SecondImage::numbers(step, stages, Rule::ignores_white ? format.full() : 0);
      stages.add(Arithmetic{second.covered, terms}, Given{.images = {second.node}});
    } else {
      throw Error("it has nothing to work with; give image=PATH, image=@NAME or value=NUMBER");
    }
  }
  /// With an image of the same size, as a part of another operation.
  static void with(const Node& second, auto& stages) {
    stages.add(Arithmetic{Rect::of(stages.size()), {stages.format().full()}},
               Given{.images = {second}});
  }

  static constexpr int cost = 3;
  static constexpr bool reads_second_image = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    if (!covered.contains(site.x, site.y)) return pixel;
    return pixel.map(site.other, [this](float a, float b) { return Rule::combine(a, b, terms); });
  }

  Rect covered;
  Terms terms;
};

struct Sum : PlainRule {
  static constexpr std::string_view name = "add";
  static constexpr std::string_view help = "Adds a second image or a number";
  static constexpr std::string_view meaning = "a + b, saturating on integer samples.";
  static constexpr std::string_view starter = "value=0";
  static WL_HD float combine(float a, float b, const Terms& /*terms*/) { return a + b; }
};

struct Remainder : PlainRule {
  static constexpr std::string_view name = "subtract";
  static constexpr std::string_view help = "Subtracts a second image or a number";
  static constexpr std::string_view meaning = "a − b, saturating on integer samples.";
  static constexpr std::string_view starter = "value=0";
  static WL_HD float combine(float a, float b, const Terms& /*terms*/) { return a - b; }
};

struct Product : PlainRule {
  static constexpr std::string_view name = "multiply";
  static constexpr std::string_view help = "Multiplies by a second image or a number";
  static constexpr std::string_view meaning = "a · b / 255, so white changes nothing.";
  static constexpr std::string_view starter = "value=255";
  static constexpr Tolerance tolerance = rounded;
  static WL_HD float combine(float a, float b, const Terms& terms) { return a * (b / terms.full); }
};

struct AbsoluteDifference : PlainRule {
  static constexpr std::string_view name = "difference";
  static constexpr std::string_view help = "Shows how far from a second image or a number";
  static constexpr std::string_view meaning = "The absolute value of a − b.";
  static constexpr std::string_view starter = "value=0";
  static constexpr Sees sees = Sees::data;
  static WL_HD float combine(float a, float b, const Terms& /*terms*/) { return fabsf(a - b); }
};

struct Quotient : PlainRule {
  static constexpr std::string_view name = "divide";
  static constexpr std::string_view help = "Divides by a second image or a number";
  static constexpr std::string_view meaning =
      "OpenCV's divide: a · scale / b. Where b is 0, integer samples give 0, and float gives an "
      "infinity or NaN.";
  static constexpr std::string_view starter = "value=1";
  static std::vector<Parameter> parameters() {
    return {{.name = "scale",
             .help = "The result where the two are equal; 255 undoes multiply",
             .initial = "1",
             .range = {-1e6, 1e6},
             .usual = {0, 255},
             .unit = "levels"}};
  }
  static std::array<float, 3> terms(const Step& step, Format format) {
    return {format.from_levels(step.number("scale"))};
  }
  static WL_HD float combine(float a, float b, const Terms& terms) {
    const bool gives_zero = b == 0 && terms.full != 1;
    const float quotient = a * terms.own[0] / (gives_zero ? 1 : b);
    return gives_zero ? 0 : quotient;
  }
};

struct Least : PlainRule {
  static constexpr std::string_view name = "min";
  static constexpr std::string_view help =
      "Keeps the darker of this and a second image or a number";
  static constexpr std::string_view meaning = "The smaller of a and b, in each channel.";
  static constexpr std::string_view starter = "value=255";
  static constexpr bool ignores_white = true;
  static WL_HD float combine(float a, float b, const Terms& /*terms*/) { return smaller(b, a); }
};

struct Greatest : PlainRule {
  static constexpr std::string_view name = "max";
  static constexpr std::string_view help =
      "Keeps the lighter of this and a second image or a number";
  static constexpr std::string_view meaning = "The larger of a and b, in each channel.";
  static constexpr std::string_view starter = "value=0";
  static WL_HD float combine(float a, float b, const Terms& /*terms*/) { return larger(b, a); }
};

struct WeightedSum : PlainRule {
  static constexpr std::string_view name = "weighted";
  static constexpr std::string_view help = "Adds a share of a second image to a share of this one";
  static constexpr std::string_view meaning = "OpenCV's addWeighted: a · alpha + b · beta + gamma.";
  static constexpr std::string_view starter = "value=128";
  static std::vector<Parameter> parameters() {
    const auto weight = [](std::string_view word, std::string_view says) {
      return Parameter{
          .name = word, .help = says, .initial = "0.5", .range = {-1e4, 1e4}, .usual = {-2, 2}};
    };
    return {weight("alpha", "The weight of this image"),
            weight("beta", "The weight of the second"),
            {.name = "gamma",
             .help = "Added to the sum",
             .initial = "0",
             .range = {-65535, 65535},
             .usual = {-255, 255},
             .unit = "levels"}};
  }
  static std::array<float, 3> terms(const Step& step, Format format) {
    return {step.real("alpha"), step.real("beta"), format.from_levels(step.number("gamma"))};
  }
  static WL_HD float combine(float a, float b, const Terms& terms) {
    return fmaf(a, terms.own[0], fmaf(b, terms.own[1], terms.own[2]));
  }
};

struct Hypotenuse : PlainRule {
  static constexpr std::string_view name = "magnitude";
  static constexpr std::string_view help = "Gives the length of the vector that two images make";
  static constexpr std::string_view meaning = "The square root of a² + b².";
  static constexpr std::string_view starter = "value=0";
  static constexpr Sees sees = Sees::data;
  static WL_HD float combine(float a, float b, const Terms& /*terms*/) {
    return sqrtf(fmaf(a, a, b * b));
  }
};

using Divide = Arithmetic<Quotient>;
using Min = Arithmetic<Least>;
using Max = Arithmetic<Greatest>;
using Weighted = Arithmetic<WeightedSum>;
using Magnitude = Arithmetic<Hypotenuse>;
using Add = Arithmetic<Sum>;
using Subtract = Arithmetic<Remainder>;
using Multiply = Arithmetic<Product>;
using Difference = Arithmetic<AbsoluteDifference>;

}  // namespace warplight
