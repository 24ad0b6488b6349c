#include "engine/editing/white_balance.h"

#include "core/chain/chain_text.h"
#include "core/image/colour_space.h"
#include "core/image/tone_counts.h"
#include "engine/colour/conversion.h"
#include "engine/editing/geometry.h"
#include "engine/editing/preset_layer.h"
#include "engine/editing/raw_balance.h"
#include "engine/editing/rearranging.h"
#include "engine/editing/step_order.h"

namespace warplight {
namespace {

/// Of the first white balance that all of the picture goes through, or past the end.
std::ptrdiff_t balance_index(const Chain& chain) {
  for (const int index : main_line_of(chain)) {
    const Step& step = chain[index];
    if (step.enabled && step.operation().name == "white-balance" && !step.has("from") &&
        !step.has("mask") && !step.has("mix") && !is_of_preset(step))
      return index;
  }
  return std::ssize(chain);
}

}  // namespace

Chain before_white_balance(const Chain& chain, const Image& source) {
  if (colour_sensor_of(source) != nullptr) {
    Chain shown = geometry_of(chain);
    shown.insert(shown.begin(), chain.front());
    return shown;
  }
  const auto found = chain.begin() + balance_index(chain);
  const auto new_index =
      static_cast<std::ptrdiff_t>(place_for(chain, operation_named("white-balance")));
  const auto place = found == chain.end() ? chain.begin() + new_index : found;
  Chain shown(chain.begin(), place);
  std::ranges::copy(geometry_of(chain, place - chain.begin()), std::back_inserter(shown));
  return shown;
}

BalancedChain balanced_on(Chain chain, const Image& patch, const Image& source) {
  const Format format = patch.shape().format;
  if (!format.colour) throw Error("a gray image has no colour cast");
  const Image in_srgb = converted(patch, nullptr, Depth::f32);
  Pixel light;
  for_each_pixel(patch.shape().bounds(), [&](int x, int y) {
    if (ToneCounts::clipping_of(load_pixel(patch.rows(), x, y), format.full()) !=
        ToneCounts::slot_count)
      return;
    const Pixel pixel = load_pixel(in_srgb.rows(), x, y);
    light = add_weighted(light, pixel.a, pixel.map(srgb_curve));
  });
  if (std::min({light.r, light.g, light.b}) <= 0) {
    throw Error("that spot is clipped; pick one that should be gray, and is darker than white");
  }
  if (const Sensor* sensor = colour_sensor_of(source)) {
    const Pixel mean = light.map([&](float sum) { return srgb_curve.inverse()(sum / light.a); });
    const Illuminant found = illuminant_for_gray(chain, mean, *sensor);
    return {with_illuminant(chain, found, *sensor), found.kelvin == least_kelvin ||
                                                        found.kelvin == most_kelvin ||
                                                        std::abs(found.tint) == most_tint};
  }
  constexpr double most = 100;
  const double temperature = 50 * std::log2(light.b / light.r);
  const double tint = 200 * std::log2(light.g / std::sqrt(light.r * light.b));
  const auto setting = [&](double value) {
    return std::round(10 * std::clamp(value, -most, +most)) / 10 + 0;
  };
  const Step balance = parse_chain(concat("white-balance temperature=", setting(temperature),
                                          " tint=", setting(tint)))
                           .front();
  const std::ptrdiff_t index = balance_index(chain);
  if (index < std::ssize(chain)) {
    const Value name = chain[index].value("as");
    chain[index] = in_place_of(chain[index], balance);
    chain[index].set("as", name);
  } else {
    chain = with_step_inserted(chain, place_for(chain, balance.operation()), balance);
  }
  return {chain, std::max(std::abs(temperature), std::abs(tint)) > most};
}

}  // namespace warplight
