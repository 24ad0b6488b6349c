#include "engine/comparison/words.h"

#include <cmath>

#include "core/image/colour_space.h"

namespace warplight {
namespace {

/// Fewer pixels than this are counted, and more are given as a share.
constexpr std::int64_t few = 1000;

std::string place_text(Rect pixel) { return concat(pixel.x, ",", pixel.y); }

std::string levels_text(double levels) {
  if (std::isinf(levels)) return "a value that is not finite";
  return concat(level_text(levels), level_text(levels) == "1" ? " level" : " levels");
}

std::string brief(const Discrepancy& difference) {
  if (difference.differing == 0) return "0";
  return extent_text(difference);
}

std::string channels_text(const Comparison& comparison) {
  const bool colour = comparison.shapes[0].format.colour || comparison.shapes[1].format.colour;
  const std::array<const char*, 4> names = {colour ? "red" : "gray", "green", "blue", "alpha"};
  std::vector<std::string> differing;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (comparison.whole.by_channel.at(i) > 0) differing.emplace_back(names.at(i));
  }
  return join(differing, ", ");
}

bool differs(const StepComparison& step) { return step.own.differing > 0; }

/// Whether a step that is sound made much more of the difference that it was given.
bool magnifies(const StepComparison& step, const Discrepancy& given) {
  return step.within_tolerance() && given.differing > 0 &&
         step.accumulated.max_error > 2 * std::max(given.max_error, step.own.max_error);
}

std::string magnifying_text(std::span<const StepComparison> before, const StepComparison& step) {
  const bool one_origin = differs(before.back()) && std::ranges::count_if(before, differs) == 1;
  const std::string origin = one_origin ? before.back().name + " differs"
                                        : concat("Up to ", before.back().name, ", the two differ");
  const Discrepancy& after = step.accumulated;
  const std::string effect =
      step.per_pixel ? concat(after.at_max, " of those into ", level_text(after.max_error))
                     : "that into " + extent_text(after);
  return concat(origin, " by ", extent_text(before.back().accumulated), "; ", step.name, " turns ",
                effect, ".");
}

/// Why a step is within its tolerance, although its own largest error is past the figure for it.
std::string excuse_text(const StepComparison& step) {
  const std::string start =
      concat(step.name, " differs by up to ", levels_text(step.own.max_error), ". ");
  if (step.own.past_bound == 0)
    return start +
           "Its tolerance grows with values that are brighter than white, as a float's rounding "
           "does.";
  return concat(start, "It cuts an inexact value at a threshold, so ",
                share_text(step.allowance.stray_share),
                " of pixels may fall on the other side, and ",
                share_text(step.own.share(step.own.past_bound)), " do.");
}

std::vector<std::string> account_of(const Trail& trail, const Discrepancy& whole) {
  std::vector<std::string> sentences;
  const StepComparison* culprit = trail.culprit();
  const auto first = std::ranges::find_if(trail.steps, differs);
  if (culprit != nullptr && culprit->own_table && culprit->own_table->differs()) {
    sentences.push_back(
        concat("Step ", culprit->step + 1, " (", culprit->name,
               ") measures the same input differently: ", culprit->own_table->text(), "."));
  } else if (culprit != nullptr) {
    sentences.push_back(concat(
        "Step ", culprit->step + 1, " (", culprit->name, ") is the first past its tolerance of ",
        levels_text(culprit->allowance.levels), ". On the same input it differs by ",
        extent_text(culprit->own), ", worst at ", place_text(culprit->own.worst), "."));
  } else if (first != trail.steps.end()) {
    sentences.push_back(
        concat("Step ", first->step + 1, " (", first->name,
               ") is the first to differ. On the same input, every step is within its tolerance."));
  }
  double largest_own = 0;
  double explained = 0;
  for (std::size_t i = 0; i < trail.steps.size(); ++i) {
    const StepComparison& step = trail.steps[i];
    largest_own = std::max(largest_own, step.own.max_error);
    if (step.within_tolerance() && step.own.max_error > step.allowance.levels * 1.001)
      sentences.push_back(excuse_text(step));
    if (i > 0 && magnifies(step, trail.steps[i - 1].accumulated)) {
      sentences.push_back(magnifying_text(std::span(trail.steps).first(i), step));
      explained = std::max(explained, step.accumulated.max_error);
    }
  }
  if (!trail.fuses_wrongly && whole.max_error > std::max(largest_own, explained)) {
    sentences.push_back(
        concat("Each step is given the errors of those before it, so they add up to ",
               levels_text(whole.max_error), "."));
  }
  for (const StepComparison& step : trail.steps) {
    if (!step.accumulated_table) continue;
    sentences.push_back(concat("The tables of step ", step.step + 1, " (", step.name, ") have ",
                               step.accumulated_table->text(), "."));
  }
  if (trail.fuses_wrongly) {
    sentences.push_back(concat("On ", name_of(*trail.fuses_wrongly),
                               ", the chain's result is not that of its steps one by one."));
  }
  return sentences;
}

}  // namespace

std::string level_text(double levels) {
  if (std::isnan(levels)) return "NaN";
  if (std::isinf(levels)) return levels < 0 ? "-∞" : "∞";
  if (levels == std::round(levels)) return number_text(levels + 0);
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(std::abs(levels))));
  return number_text(read_number(fixed_text(levels, std::clamp(decimals, 0, 12))).value_or(0));
}

std::string share_text(double share) {
  if (share > 0 && share < 1e-5) return "<0.001%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return level_text(100 * share) + "%";
}

std::string extent_text(const Discrepancy& difference) {
  const bool is_bound =
      difference.at_max < difference.differing && std::isfinite(difference.max_error);
  return concat(is_bound ? "up to " : "", levels_text(difference.max_error), " in ",
                difference.differing < few
                    ? counted(difference.differing, "pixel")
                    : share_text(difference.share(difference.differing)) + " of pixels");
}

std::string bin_text(std::size_t bin) {
  const double top = Discrepancy::bin_top(bin);
  if (bin == Discrepancy::bins - 1) return "over " + level_text(top / 2);
  return concat(bin == 0 ? "" : "over " + level_text(top / 2) + ", ", "up to ", level_text(top));
}

std::vector<std::array<std::string, 2>> figures_of(const Comparison& comparison) {
  const Discrepancy& whole = comparison.whole;
  if (whole.differing == 0) {
    return {{"differing pixels", concat("0 of ", whole.pixels)}, {"PSNR", "∞"}, {"SSIM", "1"}};
  }
  const double psnr = whole.psnr_db();
  // It must not read as 1 while a pixel differs.
  constexpr double nearly_one = 0.999999;
  std::vector<std::array<std::string, 2>> figures = {
      {"largest error", concat(level_text(whole.max_error), " at ", place_text(whole.worst))},
      {"mean error", level_text(whole.mean_error())},
      {"differing pixels",
       concat(whole.differing, " (", share_text(whole.share(whole.differing)), ")")},
      {"in channels", channels_text(comparison)},
      {"PSNR", std::isfinite(psnr) ? fixed_text(psnr, 2) + " dB" : level_text(psnr)},
      {"SSIM",
       comparison.ssim > nearly_one ? concat(">", nearly_one) : fixed_text(comparison.ssim, 6)}};
  if (whole.non_finite > 0) figures.push_back({"not finite", counted(whole.non_finite, "pixel")});
  return figures;
}

std::array<std::string, 4> cells_of(const StepComparison& step) {
  const Allowance& allowed = step.allowance;
  return {concat(step.step + 1, ". ", step.name), brief(step.own),
          levels_text(allowed.levels) +
              (allowed.stray_share > 0
                   ? concat(", more in ", share_text(allowed.stray_share), " of pixels")
                   : ""),
          brief(step.accumulated)};
}

std::string verdict_of(const Comparison& comparison) {
  const auto called = [](const std::string& name) {
    return name == "cuda"        ? "the GPU"
           : name == "cpu"       ? "the CPU"
           : name == "reference" ? "the reference"
                                 : name;
  };
  const std::string both =
      concat(called(comparison.names[0]), " and ", called(comparison.names[1]));
  const std::string extent = extent_text(comparison.whole);
  if (comparison.agreement() == Agreement::identical)
    return concat(both, " give identical pixels.");
  if (const StepComparison* step =
          comparison.trail ? comparison.trail->first_unlike_table() : nullptr;
      step != nullptr && comparison.whole.differing == 0)
    return concat(both, " give identical pixels, but other tables in step ", step->step + 1, " (",
                  step->name, ").");
  if (comparison.agreement() == Agreement::within_tolerance)
    return concat(both, " differ by ", extent, ", which is within tolerance.");
  const StepComparison* culprit = comparison.trail ? comparison.trail->culprit() : nullptr;
  if (culprit == nullptr) return concat(both, " differ by ", extent, ".");
  return concat(both, " differ by ", extent, ", because of step ", culprit->step + 1, " (",
                culprit->name, ").");
}

std::vector<std::string> account_of(const Comparison& comparison) {
  std::vector<std::string> sentences;
  if (comparison.trail) sentences = account_of(*comparison.trail, comparison.whole);
  if (!comparison.pattern.empty()) sentences.push_back(comparison.pattern);
  const auto& [first, second] = comparison.shapes;
  const auto colours = [](const Shape& shape) {
    return ColourSpace::of(shape.format.space).is_srgb() ? nullptr : shape.format.space;
  };
  if (colours(first) != colours(second))
    sentences.emplace_back(
        "The two have different colour profiles, and their samples are compared as they are "
        "stored.");
  if (first.format.as_data() != second.format.as_data()) {
    sentences.push_back(concat("The result is ", to_text(first.format), " and the file ",
                               to_text(second.format), "; they are compared in levels."));
  }
  return sentences;
}

}  // namespace warplight
