#include "engine/editing/raw_balance.h"

#include "core/ops/convert_colours.h"
#include "core/ops/raw/film_curve.h"
#include "engine/raw/developing.h"

namespace warplight {
namespace {

/// Whole tints would leave a picked gray up to a level off.
Illuminant rounded_light(Illuminant light) {
  return {std::clamp(std::round(light.kelvin), least_kelvin, most_kelvin),
          std::clamp(std::round(10 * light.tint) / 10, -most_tint, most_tint) + 0};
}

}  // namespace

const Sensor* colour_sensor_of(const Image& image) {
  const Sensor* sensor = image.shape().format.is_raw() ? image.metadata->sensor.get() : nullptr;
  return sensor != nullptr && sensor->layout != Sensor::Layout::monochrome ? sensor : nullptr;
}

Illuminant illuminant_as_shot(const Sensor& sensor) {
  return rounded_light(sensor.illuminant_of(sensor.as_shot));
}

Illuminant illuminant_in(const Chain& chain, const Sensor& sensor) {
  Illuminant light = illuminant_as_shot(sensor);
  const Step* step = developing_step(chain);
  if (step == nullptr || !step->enabled) return light;
  if (step->has("kelvin")) light.kelvin = step->number("kelvin");
  if (step->has("tint")) light.tint = step->number("tint");
  return light;
}

Chain with_illuminant(Chain chain, Illuminant light, const Sensor& sensor) {
  if (developing_step(chain) == nullptr) throw Error("develop must be the first step");
  const Illuminant shot = illuminant_as_shot(sensor);
  const bool is_as_shot = light.kelvin == shot.kelvin && light.tint == shot.tint;
  Step& step = chain.front();
  step.enabled = true;
  step.set("kelvin", is_as_shot ? Value() : light.kelvin);
  step.set("tint", is_as_shot ? Value() : light.tint);
  return chain;
}

Illuminant illuminant_for_gray(const Chain& chain, Pixel mean, const Sensor& sensor) {
  const Step* step = developing_step(chain);
  if (step == nullptr || !step->toggle("linear") || !step->enabled)
    mean = mean.map([](float value) { return UndoFilmCurve{}(value, {}); });
  const Pixel balanced = ChangePrimaries(sensor.to_srgb.inverse())(mean.map(srgb_curve), {});
  Sensor::Gains gains = sensor.gains_for(illuminant_in(chain, sensor));
  for (int colour = 0; colour < 3; ++colour) gains.at(colour) /= balanced.channel(colour);
  return rounded_light(sensor.illuminant_of(gains));
}

}  // namespace warplight
