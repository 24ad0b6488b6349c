#include "engine/editing/editing.h"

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

bool is(const Step& step, std::string_view name) {
  return step.enabled && step.operation().name == name;
}

/// Whether it would do something else to a picture that was cropped before it.
bool fixes_frame(const Step& step) {
  if (is_of_preset(step)) return false;
  const auto is_an_image = [&](const Parameter& row) {
    return row.kind == ParameterKind::image && step.has(row.name);
  };
  return is_geometry(step) || step.has("from") || step.operation().group >= Group::retouching ||
         std::ranges::any_of(step.parameters(), is_an_image);
}

/// Whether it is that operation, on all of the last step's picture and with no name.
bool is_plain(const Step& step, std::string_view name) {
  return is(step, name) && !step.has_common_values();
}

bool straightens(const Step& step) {
  return is_plain(step, "rotate") && !step.toggle("expand") &&
         std::abs(step.number("degrees")) <= 45;
}

void append(Chain& chain, const std::string& text) { chain.push_back(parse_chain(text).front()); }

/// Of the first white balance that all of the picture goes through, or past the end.
std::ptrdiff_t balance_index(const Chain& chain) {
  for (const int index : main_line_of(chain)) {
    const Step& step = chain[index];
    if (is(step, "white-balance") && !step.has("from") && !step.has("mask") && !step.has("mix") &&
        !is_of_preset(step))
      return index;
  }
  return std::ssize(chain);
}

/// Corners, or a matrix that gives or takes places in pixels.
Grid with_places_scaled(Grid grid, const Parameter& parameter, double scale) {
  for (int i = 0; i < std::ssize(grid.cells); ++i) {
    const bool gives_pixels = i / grid.columns < 2;
    const bool takes_pixels = i % grid.columns < 2;
    if (parameter.unit.is_length || (gives_pixels && parameter.name.ends_with("camera")))
      grid.cells[i] *= scale;
    if (parameter.name == "matrix")
      grid.cells[i] *= (gives_pixels ? scale : 1) / (takes_pixels ? scale : 1);
  }
  return grid;
}

}  // namespace

Chain with_lengths_scaled(Chain chain, double scale) {
  for (Step& step : chain) {
    for (std::size_t i = 0; i < step.values().size(); ++i) {
      const Parameter& parameter = step.parameters()[i];
      if (const auto* grid = std::get_if<Grid>(&step.values()[i]);
          grid != nullptr && step.operation().group == Group::geometry) {
        step.set(i, with_places_scaled(*grid, parameter, scale));
        continue;
      }
      const auto* length = std::get_if<double>(&step.values()[i]);
      if (length == nullptr || !parameter.unit.is_length) continue;
      double less = *length * scale;
      if (parameter.kind == ParameterKind::integer) less = std::floor(less);
      if (parameter.kind == ParameterKind::odd_integer) less = 2 * std::floor(less / 2) + 1;
      step.set(i, std::max(less, parameter.range.low));
    }
  }
  return chain;
}

Chain with_steps(Chain chain, const Chain& steps) {
  chain.assign(steps.begin(), steps.end());
  return chain;
}

Step in_place_of(const Step& old, Step fresh) {
  fresh.comments_above = old.comments_above;
  fresh.comment = old.comment;
  return fresh;
}

FramedChain::FramedChain(const Chain& chain)
    : head(chain), turn(parse_chain("rotate expand=false").front()), crop(operation_named("crop")) {
  const auto last = std::find_if(chain.rbegin(), chain.rend(), fixes_frame);
  const bool is_framed = last != chain.rend() && is_plain(*last, "crop");
  const auto place =
      is_framed ? last.base() : std::find_if_not(last.base(), chain.end(), precedes_framing);
  head.assign(chain.begin(), place);
  tail.assign(place, chain.end());
  if (!is_framed) return;
  crop = head.back();
  head.pop_back();
  const auto side = [&](const char* name) { return last->has(name) ? last->integer(name) : 0; };
  framing.crop = {side("x"), side("y"), side("width"), side("height")};
  if (head.empty() || !straightens(head.back())) return;
  turn = head.back();
  framing.degrees = turn.number("degrees");
  head.pop_back();
}

Chain FramedChain::uncropped() const {
  FramedChain turned = *this;
  turned.framing.crop.reset();
  // A preset may resize, and the crop comes before it.
  for (Step& step : turned.tail) step.enabled &= !is_geometry(step);
  return turned.whole();
}

Chain FramedChain::whole() const {
  Chain chain = head;
  if (framing.degrees != 0) {
    chain.emplace_back(turn).set(*turn.operation().find_parameter("degrees"), framing.degrees);
  }
  if (const std::optional<Rect>& box = framing.crop) {
    append(chain, concat("crop x=", box->x, " y=", box->y, " width=", box->width,
                         " height=", box->height));
    chain.back() = in_place_of(crop, chain.back());
  }
  chain.insert(chain.end(), tail.begin(), tail.end());
  return chain;
}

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

Chain output_steps(std::string_view side, double length) {
  Chain chain;
  if (!side.empty()) append(chain, concat("resize ", side, "=", length));
  return chain;
}

}  // namespace warplight
