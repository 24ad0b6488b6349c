#include "engine/raw/developing.h"

#include "core/chain/links.h"
#include "core/image/sensor.h"
#include "engine/raw/lens_database.h"
#include "engine/run/chain_runner.h"

namespace warplight {
namespace {

bool wants_profile(const Step& step) {
  return step.enabled && step.operation().name == "lens" && step.toggle("profile");
}

/// A profile is about the middle of the frame, and reaches to its corners.
void check_has_whole_frame(const Chain& chain, std::size_t index) {
  const Links links(chain);
  for (int before = links.steps[index].picture; before >= 0; before = links.steps[before].picture) {
    const Step& step = chain[before];
    const std::string_view name = step.operation().name;
    const bool keeps_frame = name == "resize" || name == "flip" ||
                             (name == "rotate" && std::fmod(step.number("degrees"), 90) == 0);
    if (step.operation().group != Group::geometry || keeps_frame) continue;
    throw Error(concat("its profile is of the whole frame, which step ", before + 1, " (", name,
                       ") has changed; move lens before that, or give profile=false"));
  }
}

}  // namespace

const Step* developing_step(const Chain& chain) {
  return !chain.empty() && chain.front().operation().develops() ? &chain.front() : nullptr;
}

Chain with_developing(Chain chain, Format image) {
  const auto develops = [](const Step& step) { return step.operation().develops(); };
  if (image.is_raw() && std::ranges::none_of(chain, develops))
    chain.emplace(chain.begin(), operation_named("develop"));
  return chain;
}

Chain fitted_to(Chain chain, Format image, const std::shared_ptr<const Metadata>& metadata) {
  chain = with_developing(std::move(chain), image);
  for (std::size_t index = 0; index < chain.size(); ++index) {
    Step& step = chain[index];
    if (step.operation().develops() && image.is_raw()) {
      // Switching it off leaves its defaults, since the values alone are no picture.
      if (!step.enabled && index == 0) {
        const Value name = step.value("as");
        step = Step(step.operation());
        step.set("as", name);
      }
      step.sensor = metadata ? metadata->sensor : nullptr;
    }
    if (!wants_profile(step)) continue;
    step.lens = lens_profile_for(metadata ? metadata->exif : "");
    if (step.lens->problem.empty())
      blaming_step(chain, index, [&] { check_has_whole_frame(chain, index); });
  }
  return chain;
}

std::vector<std::string> lens_notices(const Chain& chain) {
  for (const Step& step : chain) {
    if (wants_profile(step) && step.lens && !step.lens->problem.empty())
      return {concat("lens used no profile, because ", step.lens->problem)};
  }
  return {};
}

Image developed(const Image& image, const std::stop_token& stop) {
  return image.shape().format.is_raw() ? ChainRunner(BackendKind::cpu).run(image, {}, stop) : image;
}

Shape picture_shape(const Image& image) {
  const Shape& shape = image.shape();
  return shape.format.is_raw() ? image.metadata->sensor->picture(shape.size) : shape;
}

}  // namespace warplight
