#include "engine/editing/framing.h"

#include <cmath>

#include "core/chain/chain_text.h"
#include "core/text.h"
#include "engine/editing/geometry.h"
#include "engine/editing/preset_layer.h"
#include "engine/editing/rearranging.h"
#include "engine/editing/step_order.h"

namespace warplight {
namespace {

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
  return step.enabled && step.operation().name == name && !step.has_common_values();
}

bool straightens(const Step& step) {
  return is_plain(step, "rotate") && !step.toggle("expand") &&
         std::abs(step.number("degrees")) <= 45;
}

}  // namespace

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
    const Chain fresh = parse_chain(
        concat("crop x=", box->x, " y=", box->y, " width=", box->width, " height=", box->height));
    chain.push_back(in_place_of(crop, fresh.front()));
  }
  chain.insert(chain.end(), tail.begin(), tail.end());
  return chain;
}

}  // namespace warplight
