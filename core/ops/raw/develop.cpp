#include "core/ops/raw/develop.h"

#include "core/plan/lowering.h"

namespace warplight {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

Pixel pixel_of(const std::array<double, 3>& colours) {
  return {static_cast<float>(colours[0]), static_cast<float>(colours[1]),
          static_cast<float>(colours[2])};
}

Sensor::Gains balance_of(const Step& step, const Sensor& sensor) {
  if (sensor.layout == Sensor::Layout::monochrome || (!step.has("kelvin") && !step.has("tint")))
    return sensor.as_shot;
  const Illuminant shot = sensor.illuminant_of(sensor.as_shot);
  return sensor.gains_for({step.has("kelvin") ? step.number("kelvin") : shot.kelvin,
                           step.has("tint") ? step.number("tint") : shot.tint});
}

DevelopMosaic::Method method_of(const Step& step, Sensor::Layout layout) {
  using enum DevelopMosaic::Method;
  const bool fast = step.text("demosaic") == "fast";
  if (layout == Sensor::Layout::bayer) return fast ? bayer_fast : bayer;
  if (layout == Sensor::Layout::x_trans) return fast ? x_trans_fast : x_trans;
  return monochrome;
}

DevelopMosaic filter_for(const Step& step, Sensor sensor) {
  if (step.has("black")) sensor.black.fill(step.number("black"));
  if (step.has("white")) sensor.clipping = sensor.white = step.number("white");
  if (sensor.white < std::ranges::max(sensor.black) + 1) {
    throw Error(concat("white must lie above black; they are ", sensor.white, " and ",
                       std::ranges::max(sensor.black)));
  }
  const Sensor::Gains balance = balance_of(step, sensor);
  const double range = sensor.white - std::ranges::min(sensor.black);
  // In the linear data, the colour that clips first does so at white.
  const double scale = step.toggle("linear") ? 1 / std::ranges::min(balance) : sensor.brightness;
  const Pixel gains = pixel_of({balance[0] / range, balance[1] / range, balance[2] / range});
  const Pixel black = pixel_of(sensor.black);
  const auto light_at = [&](double value) {
    return gains.map(
        black, [=](float gain, float dark) { return gain * (static_cast<float>(value) - dark); });
  };
  // Samples saturate at slightly different levels.
  const Pixel clipped = light_at(sensor.clipping).map([](float light) { return 0.975F * light; });
  const bool cuts_off = step.text("highlights") == "clip";
  constexpr float hot_margin = 0.04F;
  return {.method = method_of(step, sensor.layout),
          .pattern = sensor.pattern,
          .black = black,
          .gains = gains,
          .highlights = cuts_off ? Highlights{Pixel{}.with_gray(infinity),
                                              least_colour(light_at(sensor.clipping))}
                                 : Highlights{clipped, infinity},
          .hot_margin = step.toggle("hot-pixels") ? hot_margin : infinity,
          .to_srgb = ChangePrimaries(Matrix3::diagonal(scale, scale, scale) * sensor.to_srgb)};
}

std::string text_of(const Sensor& sensor) {
  std::string text = concat(sensor.white, " ", sensor.clipping, " ", sensor.brightness, " ");
  const auto& mix = sensor.to_srgb.rows;
  for (const auto& numbers :
       {sensor.black, sensor.as_shot, sensor.daylight, mix[0], mix[1], mix[2]})
    text += concat(numbers[0], " ", numbers[1], " ", numbers[2], " ");
  return text + sensor.pattern.text();
}

/// Values that have all three colours need only stages that work on each pixel by itself.
void add_for_colours(const DevelopMosaic& filter, Format light, Lowering& stages) {
  constexpr float full = full_scale(Depth::u16);
  const Pixel gains = filter.gains;
  const Pixel offsets =
      gains.map(filter.black, [](float gain, float black) { return -gain * black; });
  stages.convert(Depth::f32);
  stages.add(ColorMatrix{{full * gains.r, 0, 0, offsets.r},
                         {0, full * gains.g, 0, offsets.g},
                         {0, 0, full * gains.b, offsets.b}},
             light);
  stages.add(filter.highlights);
  stages.add(filter.to_srgb);
}

void add_for_mosaic(DevelopMosaic filter, Format light, Lowering& stages) {
  const Constants weights = filter.with_method([&]<class Kind>() {
    if constexpr (requires { Kind::weights_for(filter.pattern); })
      return Kind::weights_for(filter.pattern);
    return Constants();
  });
  if (weights) {
    filter.constants = weights->data();
    filter.constant_count = weights->size();
  }
  stages.add(filter, light, Given{weights});
}

}  // namespace

Operation Develop::declare() {
  const auto level = [](std::string_view name, std::string_view help) {
    return Parameter{.name = name, .help = help, .range = {0, 65535}, .usual = {0, 16383}};
  };
  return {
      .name = "develop",
      .group = Group::camera_raw,
      .help = "Makes a picture of a camera RAW's values",
      .meaning =
          "Takes off black, balances white, mends hot pixels and clipped highlights, demosaics, "
          "and applies the camera's matrix. The picture is then brought to the brightness of the "
          "camera's own and given a film curve. It is a RAW's first step, and is added with its "
          "defaults to a chain that lacks it. It leaves any other image as it is.",
      .parameters =
          {{.name = "kelvin",
            .help = "The colour of the light; a higher one warms the picture. Unset, it is as shot",
            .range = {least_kelvin, most_kelvin},
            .usual = {2000, 12000},
            .unit = "K"},
           {.name = "tint",
            .help = "Above 0 is more magenta, and below more green. Unset, it is as shot",
            .range = {-most_tint, most_tint},
            .usual = {-100, 100}},
           {.name = "highlights",
            .help =
                "Whether clipped colours are rebuilt from the others, or all are cut off at white",
            .kind = ParameterKind::choice,
            .initial = "rebuild",
            .choices = {"rebuild", "clip"}},
           {.name = "demosaic",
            .help = "best follows edges, and fast is one small linear filter",
            .kind = ParameterKind::choice,
            .initial = "best",
            .choices = {"best", "fast"}},
           {.name = "hot-pixels",
            .help = "Mends a lone sample that has over twice the light of any near it",
            .kind = ParameterKind::toggle,
            .initial = "true"},
           level("black", "The value that stands for no light. Unset, it is the file's"),
           level("white", "The value at which the sensor clips. Unset, it is the file's"),
           {.name = "linear",
            .help = "Gives linear sRGB in which the sensor clips at white, with no film curve",
            .kind = ParameterKind::toggle,
            .initial = "false"}},
      .tolerance = rounded};
}

void Develop::lower(const Step& step, Lowering& stages) {
  if (!step.sensor) throw Error("the chain has not been fitted to this camera RAW");
  if (is_mixed(step)) throw Error("a camera RAW is developed whole, so it takes no mask or mix");
  const Sensor& sensor = *step.sensor;
  const bool linear = step.toggle("linear");
  const Shape picture = sensor.picture(stages.size());
  const Format light = picture.format.at_depth(Depth::f32)
                           .in_space(nullptr, true)
                           .referred_to(linear ? Referred::display : Referred::scene);
  stages.add_to_key(text_of(sensor));
  if (sensor.layout == Sensor::Layout::rgb) {
    add_for_colours(filter_for(step, sensor), light, stages);
  } else {
    add_for_mosaic(filter_for(step, sensor), light, stages);
  }
  // A cubic would ring round the lights, which are many times as bright as their surroundings.
  Resize::add(picture.size, Resize::ratios(stages.size(), picture.size), ResizeFilter::linear, true,
              stages);
  stages.round_to(linear ? sensor.linear_srgb : nullptr, picture.format.depth);
}

}  // namespace warplight
