#include "engine/code/pixel_code.h"

#include "core/plan/lowering.h"
#include "engine/code/compilers.h"
#include "engine/code/device_code.h"
#include "engine/code/pixel_routine.h"
#include "engine/code/tokens.h"

namespace warplight {
namespace {

#include "code_texts.inc"

std::string function_text(const CodeSource& source, const std::vector<Slider>& sliders) {
  std::vector<std::string_view> names;
  for (const Slider& slider : sliders) names.push_back(slider.name);
  const CodeSource::Part& own = source.parts.front();
  // A missing return or brace is reported at the closing one, so that is on the code's last line.
  const std::string last_line =
      concat("#line ", std::ranges::count(trimmed(own.text), '\n') + 1, '\n');
  return concat(
      pixel_call_text.substr(pixel_call_text.find('\n')), pixel_text, "namespace user {\n",
      source.head, "struct WarplightSliders { enum { ", join(names, ", "), " }; };\n",
      "template <class Neighbours> WARPLIGHT_INLINE Pixel pixel(Pixel p, const Pixel other, "
      "const int x, const int y, const int width, const int height, const int radius, "
      "const Neighbours& in, const float* warplight_sliders) {{\n",
      source.body, last_line, "}}}\n#line 1 \"Warplight\"\n");
}

/// Whether it uses the second image. A variable of its own that is named `other` does not count.
bool reads_other(const CodeSource& source) {
  const Tokens tokens = tokens_of(source.parts.front().text);
  const auto declares = [](std::string_view before, std::string_view word) {
    return word == "other" && is_identifier(before) && before != "return";
  };
  return std::ranges::count(tokens, "other") > 0 &&
         std::ranges::adjacent_find(tokens, declares) == tokens.end();
}

}  // namespace

PixelCode::PixelCode(const CodeSource& source, std::shared_ptr<Sandbox> sandbox)
    : digest_(source.digest),
      sliders_(sliders_in(source)),
      reads_other_(reads_other(source)),
      function_(function_text(source, sliders_)),
      library_(compile_for_host(concat(function_, on_host_text))),
      sandbox_(std::move(sandbox)) {}

void PixelCode::lower(const Step& step, Lowering& stages) const {
  enum class Output { same, gray, colour };
  if (reads_other_ && !step.has("image"))
    throw Error("its code reads other; give image= with a file or an @name");
  PixelSetting setting{stages.size().width, stages.size().height, step.integer("radius"), {}};
  std::ranges::copy(checked_values(sliders_, step), std::begin(setting.sliders));
  try_out(setting, timeout_of(step));

  Given given;
  if (step.has("image")) given.images.push_back(SecondImage::numbers(step, stages, 0).node);
  const auto output = step.choice<Output>("output");
  Format format = stages.format();
  if (output != Output::same) format.colour = output == Output::colour;
  const auto routine = std::make_shared<PixelRoutine>(
      shared_from_this(), setting, step.choice<Border>("border"), timeout_of(step));
  stages.add(UserFilter{routine, setting.radius}, format, given);
}

void PixelCode::try_out(const PixelSetting& setting, double seconds) const {
  const std::string key =
      concat(std::string_view(reinterpret_cast<const char*>(&setting), sizeof setting), seconds);
  const int reach = reaches_.get(key, [&] {
    return sandbox_->reach_of({library_, setting}, seconds);
  });
  check_reach(reach, setting.radius);
}

void check_reach(int reach, int radius) {
  if (reach <= radius) return;
  throw Error(concat("in(dx, dy) reaches ", counted(reach, "pixel"), " away, and the radius is ",
                     radius, "; give radius=", reach, " or more"));
}

std::shared_ptr<const HostFunction> PixelCode::on_host() const {
  return loaded_.get("", [&] { return std::make_shared<const HostFunction>(library_); });
}

std::shared_ptr<const KernelBinary> PixelCode::on_device(const std::string& variant,
                                                         int capability) const {
  return binaries_.get(concat(capability, variant), [&] {
    const std::string text =
        concat(function_, "namespace variant {\n", variant, "}\n", on_device_text);
    const DeviceCode code = compile_for_device({.text = text, .contracts = false}, capability);
    return std::make_shared<const KernelBinary>(binary_of(code, "warplight_pixels"));
  });
}

}  // namespace warplight
