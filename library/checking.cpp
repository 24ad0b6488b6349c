#include "library/checking.h"

#include "engine/comparison/compared_run.h"
#include "engine/comparison/heat_map.h"
#include "engine/comparison/reports.h"
#include "engine/files/image_file.h"
#include "engine/profiling/reports.h"
#include "engine/profiling/sampler.h"
#include "kernels/runtime/borrowing.h"
#include "kernels/runtime/device.h"
#include "library/channel_order.h"
#include "library/errors.h"
#include "library/runtime.h"
#include "library/views.h"

namespace warplight {
namespace {

constexpr const char* image_name = "the array";

/// Passes `publicly` untouched.
struct CallersOwn {
  std::exception_ptr thrown;
};

/// A call as the engine takes it, with red first.
struct Subjected {
  Subjected(const wl::Chain& given, const wl::ConstView& image, const wl::Options& options) {
    const auto recipe = given.runtime().recipe();
    const PlanRequest request = recipe->request_for(image.shape, options);
    chain = recipe->chain_for(request);
    if (options.order == wl::Order::bgr) blue_first = colour_ends(chain, request.input);
    source = in_rgb(image, blue_first.input);
    for (const auto& [name, view] : options.images) {
      chain.given[lower_case(name)] = std::make_shared<const FileContent>(
          FileContent{in_rgb(view, blue_first.given.contains(lower_case(name)))});
    }
  }
  static Image in_rgb(const wl::ConstView& view, bool has_blue_first) {
    check_view(view, "an image");
    return has_blue_first ? swapped_image_of(view) : image_of(view, true);
  }

  Chain chain;
  Image source;
  ColourEnds blue_first;
};

std::string heat_map_of(const ImagePair& pair, const Discrepancy& whole) {
  constexpr int longest_side = 1024;
  if (whole.differing == 0) return {};
  const Rect all = pair[0].image.shape().bounds();
  int halvings = 0;
  while (std::max(all.width, all.height) >> halvings > longest_side) ++halvings;
  const Image errors = signed_errors(pair[0].image.rows(), pair[1].image.rows(), all, halvings);
  return encode_image(heat_map(errors, HeatScale::fitted_to(whole)), "errors.png").bytes;
}

}  // namespace

Compared compare_chain(const wl::Chain& chain, const wl::ConstView& image,
                       const std::optional<OwnResult>& against, std::optional<double> tolerance,
                       const wl::Options& options) {
  return wl::publicly([&] {
    const Subjected call(chain, image, options);
    const BackendChoice asked = choice_of(options.backend);
    const std::shared_ptr<void> context = allows_gpu(asked) ? keep_context() : nullptr;
    const BackendPair pair = pair_led_by(asked);
    if (!asked && has_stand_in(plan_chain(call.chain, call.source.shape()), pair[0]))
      throw Error("your kernel cannot be compared, because " + cuda_status().problem,
                  Blame::backend);
    ComparisonOptions sides{.backends = pair, .tolerance = tolerance};
    if (against)
      sides.against = {against->name, Subjected::in_rgb(against->view, call.blue_first.output)};
    ComparedRun run(call.source, call.chain, sides);
    const Comparison& comparison = run.with_trail();
    return Compared{comparison_json(comparison, image_name, call.chain),
                    comparison_text(comparison), heat_map_of(run.results(), comparison.whole),
                    comparison.whole.share(comparison.whole.past_bound)};
  });
}

Profiled profile_on(const wl::Chain& chain, const wl::ConstView& image, double budget_ms,
                    const wl::Options& options) {
  return wl::publicly([&] {
    const Subjected call(chain, image, options);
    const ProfileOptions asked{.backend = choice_of(options.backend), .budget_ms = budget_ms};
    const std::shared_ptr<void> context = allows_gpu(asked.backend) ? keep_context() : nullptr;
    const Profile profile =
        profile_chain({{image_name, [&] { return call.source; }}}, call.chain, asked);
    return Profiled{profile_json(profile), profile_table(profile, {ProfileView::phases})};
  });
}

Figure time_call(const std::function<void()>& call, int device, double budget_ms) try {
  return wl::publicly([&] {
    constexpr int warm_ups = 2;
    const bool on_gpu = device != wl::host;
    const std::shared_ptr<void> context = on_gpu ? keep_context() : nullptr;
    const auto backend =
        on_gpu ? make_backend(BackendKind::cuda, device) : make_backend(BackendKind::cpu);
    const auto timed = [&] {
      const double start = now_ms();
      try {
        call();
      } catch (const std::exception&) {
        throw CallersOwn{std::current_exception()};  // NOLINT(*-std-exception-baseclass)
      }
      if (on_gpu) wait_for_device(device);
      return now_ms() - start;
    };
    for (int i = 0; i < warm_ups; ++i) timed();
    Profile unused;
    return Sampler({.backend = {}, .budget_ms = budget_ms}, 1, unused)
        .sample_self_timed({}, *backend, timed, Sampler::Start::idle);
  });
} catch (const CallersOwn& own) {
  std::rethrow_exception(own.thrown);
}

}  // namespace warplight
