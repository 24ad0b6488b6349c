#include "support/splits.h"

#include <cstring>

#include "core/chain/chain_text.h"
#include "support/backend_test.h"
#include "support/random_steps.h"

namespace warplight {

Image streamed(Streamer& streamer, const Pipeline& pipeline, int strips) {
  Image result(pipeline.plan.output());
  std::memset(result.rows().data, 0xCD, result.rows().bytes());
  streamer.render(pipeline, result.rows(), {}, strips);
  return result;
}

testing::AssertionResult random_split_equals_whole(BackendKind kind, Size largest, Random& random) {
  const Shape shape{{between(1, largest.width, random), between(1, largest.height, random)},
                    all_formats().at(between(0, 11, random))};
  const Image input = noise_image(shape, random);
  const Chain chain = random() % 2 == 0 ? random_chain(between(1, 4, random), shape, random)
                                        : random_graph(between(2, 8, random), shape, random);
  const Pipeline pipeline{input, plan_to_last(chain, shape)};
  const std::array strip_counts = {0, 1, between(2, 9, random), shape.size.height + 3};
  const int strips = strip_counts.at(between(0, 3, random));
  const std::array budgets = {0, 1, between(2, 8, random)};
  const bool all_split = std::ranges::all_of(pipeline.plan.passes, [](const Pass& pass) {
    return !pass.sees_whole_image() || pass.gathers();
  });
  const int budget = all_split ? budgets.at(between(0, 2, random)) : 0;
  const std::vector processors(between(1, 3, random),
                               processors_for(kind, {.gpu_memory = budget * megabyte}).front());

  testing::AssertionResult result = testing::AssertionFailure();
  try {
    Streamer streamer(processors);
    streamer.set_timed(between(0, 3, random) == 0);
    result = identical(streamed(streamer, pipeline, strips), Runner(kind).run(chain, input));
  } catch (const Error& error) {
    result << error.what();
  }
  result << "\n"
         << to_text(shape) << ", " << strips << " strips, " << processors.size() << " processors, "
         << budget << " MB";
  for (const Step& step : chain) result << "\n" << step_text(step);
  return result;
}

}  // namespace warplight
