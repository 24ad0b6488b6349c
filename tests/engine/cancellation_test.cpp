#include <atomic>
#include <cstring>
#include <latch>
#include <thread>

#include "support/backend_test.h"
#include "support/regions.h"

namespace warplight {
namespace {

constexpr std::uint16_t flat = 0x4040;
constexpr std::uint16_t poison = 0xCDCD;

/// Both bytes of `sample` must be equal.
void fill(const Image& image, std::uint16_t sample) {
  std::memset(image.rows().data, sample & 0xFF, image.rows().bytes());
}

/// Renders into pinned memory, which kernels write directly. Another thread watches the first
/// pixel, and asks for the stop once it is written.
void render_until_first_pixel(Workspace& workspace, const Plan& plan, const Image& pinned) {
  std::stop_source stop;
  std::latch watching(1);
  const std::jthread watcher([&](const std::stop_token& over) {
    const std::atomic_ref first(*pinned.rows().at<std::uint16_t>(0, 0));
    watching.count_down();
    while (first.load() == poison && !over.stop_requested()) std::this_thread::yield();
    stop.request_stop();
  });
  watching.wait();
  workspace.render(plan, workspace.backend().target_for(pinned.owned()), stop.get_token());
}

using Cancellation = BackendTest;

TEST_P(Cancellation, ALongJobStopsBetweenLaunchesAndLeavesTheWorkspaceUsable) {
  // Large enough for dozens of launches on the largest card.
  const Shape shape{{16384, 16384}, {Depth::u16, false, false}};
  const Rect first_row{0, 0, shape.size.width, 1};
  const Rect last_row{0, shape.size.height - 1, shape.size.width, 1};
  const Rect noisy{shape.size.width - 64, shape.size.height - 32, 64, 32};
  const Image source(shape);
  fill(source, flat);
  for_each_pixel(noisy, [&](int x, int y) {
    *source.rows().at<std::uint16_t>(x, y) = static_cast<std::uint16_t>(random_());
  });
  Workspace workspace(make_backend(GetParam()), Workspace::Keep::source);
  Workspace reference(make_backend(BackendKind::reference), Workspace::Keep::nothing);
  workspace.set_source(source);
  reference.set_source(source);
  const Image target = workspace.backend().allocate_host(shape);
  const Shape row{first_row.size(), shape.format};

  for (const Step& step : parse_chain("bilateral size=63 sigma-space=20 | median size=63")) {
    SCOPED_TRACE(step_text(step));
    const Plan plan = plan_chain({step}, shape);
    const Tolerance tolerance = tolerance_of(step);
    fill(target, poison);
    EXPECT_THROW(render_until_first_pixel(workspace, plan, target), Cancelled);
    EXPECT_TRUE(within(tolerance, part_of(target, first_row), image_of(row, {flat})));
    EXPECT_TRUE(within(tolerance, render_part(workspace, plan, noisy),
                       render_part(reference, plan, noisy)));
    // Checked last, since a launch that was left in the queue has run by now.
    EXPECT_TRUE(identical(part_of(target, last_row), image_of(row, {poison})));
  }
}

ON_BACKENDS(Cancellation, BackendKind::cuda);

}  // namespace
}  // namespace warplight
