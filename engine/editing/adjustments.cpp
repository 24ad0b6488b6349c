#include "engine/editing/adjustments.h"

#include <cmath>

#include "core/chain/chain_text.h"
#include "engine/editing/geometry.h"
#include "engine/editing/local_edits.h"
#include "engine/editing/preset_layer.h"
#include "engine/editing/rearranging.h"
#include "engine/editing/step_order.h"

namespace warplight {
namespace {

/// Contrast is a curve whose two inner points move apart, by this many levels for each unit.
constexpr double levels_per_contrast = 0.32;
constexpr std::string_view straight_curve = "curves points='0,0; 64,64; 192,192; 255,255'";
constexpr std::string_view plain_lens = "lens profile=false";

bool is_contrast(const Adjustment& adjustment) { return adjustment.parameter == "points"; }

Grid contrast_curve(double amount) {
  const double levels = std::round(100 * levels_per_contrast * amount) / 100;
  return {2, {0, 0, 64, 64 - levels, 192, 192 + levels, 255, 255}};
}

bool is_contrast_curve(const Step& step) {
  Grid points = step.grid("points");
  if (points.rows() != 4 || step.text("channel") != "all") return false;
  points.cells[3] = 64;
  points.cells[5] = 192;
  return points == contrast_curve(0);
}

Value mask_value(std::string_view mask) {
  return mask.empty() ? Value() : Value(Name{std::string(mask)});
}

/// The step that the slider stands for.
std::optional<int> step_of(const Chain& chain, const std::vector<int>& main_line,
                           const Adjustment& adjustment, std::string_view mask) {
  for (const int index : main_line) {
    const Step& step = chain[index];
    if (&step.operation() == &adjustment.start.operation() && step.enabled &&
        step.value("mask") == mask_value(mask) && !is_of_preset(step) &&
        (!is_contrast(adjustment) || is_contrast_curve(step)))
      return index;
  }
  return std::nullopt;
}

class Table {
 public:
  Table() {
    add_light();
    add_colour();
    add_detail();
    add_lens();
    add_mixer();
  }

  std::vector<Adjustment> rows;

 private:
  static constexpr Range both_ways{-100, 100};
  static constexpr Range one_way{0, 100};

  Adjustment& add(std::string_view label, std::string_view help, std::string_view start,
                  const std::string& parameter, Range usual = both_ways, double per_unit = 1) {
    const Parameter shown{
        .name = label, .help = help, .initial = "0", .range = usual, .usual = usual};
    const Chain started = parse_chain(start);
    Adjustment& row =
        rows.emplace_back(Adjustment{section_, shown, started.front(), parameter, per_unit});
    if (is_contrast(row)) return row;
    const Step& step = row.start;
    const Range range = step.parameters().at(*step.operation().find_parameter(parameter)).range;
    row.shown.range = {(range.low - step.number(parameter)) * per_unit,
                       (range.high - step.number(parameter)) * per_unit};
    return row;
  }

  void add_light() {
    section_ = "Light";
    Adjustment& exposure =
        add("Exposure", "Each stop doubles or halves the light", "exposure", "stops", {-4, 4});
    exposure.shown.unit = "EV";
    exposure.ramp = {0x101010, 0xe0e0e0};
    add("Contrast", "Moves the dark and the light tones apart", straight_curve, "points");
    add("Highlights", "To the left, it recovers a bright sky", "tone", "highlights");
    add("Shadows", "To the right, it opens the dark parts", "tone", "shadows");
    add("Whites", "Moves the lightest tones", "tone", "whites");
    add("Blacks", "Moves the darkest tones", "tone", "blacks");
  }

  void add_colour() {
    section_ = "Colour";
    add("Temperature", "Cooler or warmer", "white-balance", "temperature").ramp = {
        0x4a7fe0, 0xb0b0b0, 0xe8b830};
    add("Tint", "Greener or more magenta", "white-balance", "tint").ramp = {0x48b050, 0xb0b0b0,
                                                                            0xd058c8};
    const std::vector<std::uint32_t> gray_to_vivid = {0x808080, 0x7fa0a8, 0x90b070, 0xe0a040,
                                                      0xf04848};
    add("Vibrance", "Strengthens dull colours more than vivid ones", "vibrance", "amount").ramp =
        gray_to_vivid;
    add("Saturation", "All the way left is black and white", "saturation", "amount", both_ways, 100)
        .ramp = gray_to_vivid;
  }

  void add_detail() {
    section_ = "Detail";
    constexpr std::string_view denoise = "denoise luminance=0 color=0";
    add("Clarity", "Local contrast in the midtones", "tone", "clarity");
    add("Dehaze", "Clears a veil of haze, or adds one", "dehaze", "amount");
    add("Sharpness", "Crispens fine detail; judge it at 100%", "sharpen amount=0 threshold=2",
        "amount", {0, 200}, 100);
    add("Denoise", "50 takes out the noise that is measured in the picture", denoise, "luminance",
        one_way);
    add("Colour noise", "The same for specks and blotches of colour", denoise, "color", one_way);
    section_ = "Effects";
    add("Vignette", "To the right, it darkens the corners",
        "vignette amount=0 radius=0.85 softness=0.7", "amount", both_ways, 100);
    add("Grain", "Adds the grain of film", "grain amount=0", "amount", one_way);
  }

  void add_lens() {
    section_ = lens_section;
    const auto slider = [&](std::string_view label, std::string_view name) {
      const Operation& lens = operation_named("lens");
      add(label, lens.parameters.at(*lens.find_parameter(name)).help, plain_lens,
          std::string(name));
    };
    slider("Distortion", "distortion");
    slider("Vignetting", "vignetting");
    slider("Red fringe", "red-fringe");
    slider("Blue fringe", "blue-fringe");
    slider("Vertical", "vertical");
    slider("Horizontal", "horizontal");
  }

  void add_mixer() {
    constexpr std::array<std::string_view, 8> labels = {"Red",  "Orange", "Yellow", "Green",
                                                        "Aqua", "Blue",   "Purple", "Magenta"};
    constexpr std::array<std::uint32_t, 8> colours = {0xe04040, 0xe89030, 0xe0d030, 0x48b848,
                                                      0x38c0c0, 0x4078e8, 0x9050e0, 0xd848c0};
    constexpr std::array<std::string_view, 3> sections = {
        "Hue of each colour", "Saturation of each colour", "Lightness of each colour"};
    // In the order of hsl's own parameters.
    const std::vector<Parameter>& parameters = operation_named("hsl").parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const auto colour = [&](std::size_t ahead) {
        return colours.at((i + ahead) % colours.size());
      };
      const std::array<std::vector<std::uint32_t>, 3> ramps = {{{colour(7), colour(0), colour(1)},
                                                                {0x808080, colour(0)},
                                                                {0x101010, colour(0), 0xe0e0e0}}};
      section_ = sections.at(i / labels.size());
      add(labels.at(i % labels.size()), parameters[i].help, "hsl", std::string(parameters[i].name))
          .ramp = ramps.at(i / labels.size());
    }
  }

  std::string_view section_;
};

/// Without the noise that scaling leaves in its last digits.
double tidy(double number) { return std::round(number * 1e6) / 1e6 + 0; }

double amount_of(const Step& step, const Adjustment& adjustment) {
  if (is_contrast(adjustment)) {
    const Grid& points = step.grid("points");
    return std::round((points.at(1, 2) - points.at(1, 1) - 128) / 2 / levels_per_contrast);
  }
  return tidy(adjustment.per_unit *
              (step.number(adjustment.parameter) - adjustment.start.number(adjustment.parameter)));
}

const Adjustment& lens_adjustment() {
  return *std::ranges::find(adjustments(), lens_section, &Adjustment::section);
}

/// Sets one parameter of the step that a slider stands for.
Chain with_setting(Chain chain, const Adjustment& adjustment, std::string_view mask,
                   std::string_view parameter, const Value& value) {
  Step start = adjustment.start;
  start.set("mask", mask_value(mask));
  const std::optional<int> index = step_of(chain, main_line_of(chain), adjustment, mask);
  Step step = index ? chain[*index] : start;
  step.set(parameter, value);
  if (index) {
    chain[*index] = step;
    if (step == start) chain.erase(chain.begin() + *index);
    return chain;
  }
  if (step == start) return chain;
  const std::optional<int> maker = mask_step(chain, mask);
  if (adjustment.section == lens_section) return with_local_step(std::move(chain), std::move(step));
  const std::size_t place = maker ? place_under_mask(chain, step.operation(), *maker)
                                  : place_for(chain, step.operation());
  return with_step_inserted(std::move(chain), place, std::move(step));
}

}  // namespace

const std::vector<Adjustment>& adjustments() {
  static const std::vector<Adjustment> rows = Table().rows;
  return rows;
}

std::vector<double> amounts_in(const Chain& chain, std::string_view mask) {
  const std::vector<int> main_line = main_line_of(chain);
  std::vector<double> amounts;
  for (const Adjustment& adjustment : adjustments()) {
    const std::optional<int> index = step_of(chain, main_line, adjustment, mask);
    amounts.push_back(index ? amount_of(chain[*index], adjustment) : 0);
  }
  return amounts;
}

Chain with_amount(Chain chain, const Adjustment& adjustment, std::string_view mask, double amount) {
  const std::string& parameter = adjustment.parameter;
  if (is_contrast(adjustment))
    return with_setting(std::move(chain), adjustment, mask, parameter, contrast_curve(amount));
  const double number = adjustment.start.number(parameter) + amount / adjustment.per_unit;
  return with_setting(std::move(chain), adjustment, mask, parameter, tidy(number));
}

bool uses_lens_profile(const Chain& chain) {
  const std::optional<int> index = step_of(chain, main_line_of(chain), lens_adjustment(), {});
  return index && chain[*index].toggle("profile");
}

Chain with_lens_profile(Chain chain, bool used) {
  return with_setting(std::move(chain), lens_adjustment(), {}, "profile", used);
}

}  // namespace warplight
