// Every operation on an image whose last rows lie more than 2^32 bytes from its first. Those rows
// are noise and the rest is flat, so an offset that wraps reads the wrong pixels or leaves the
// right ones unwritten. Each step computes its whole result on the device, and only the corners
// come back.

#include <future>
#include <map>

#include "core/plan/pass_job.h"
#include "support/backend_test.h"
#include "support/every_operation.h"
#include "support/random_steps.h"
#include "support/regions.h"

namespace warplight {
namespace {

/// The last 1/64 of an image's rows repeat a block of noise of this size.
constexpr Size noise_block{33, 32};
constexpr int rows_per_noisy_row = 64;

/// `reference` would take minutes over a step that sees the whole image, so it is given this model
/// instead. The huge image is the model's size times a power of two. Its histogram, and that of
/// each of 8×8 tiles, then has the same proportions to the bit, and its last corner is the same.
constexpr Size model_size{8 * noise_block.width, (rows_per_noisy_row * noise_block.height)};

/// `denoise` measures 32×32 patches that are spread over the image, so where they fall in the block
/// of noise matters, and proportions do not. They fall alike in a model of this size that is all
/// noise, as do the blocks that it filters.
Size model_size_for_patches(Size huge) {
  constexpr int gaps = 31;
  constexpr int patch_side = 32;
  return {huge.width % (gaps * noise_block.width * patch_side),
          patch_side + (gaps * noise_block.height)};
}

constexpr Size corner_size{128, 16};

/// Values that reach each of an operation's methods. One that is not here gets random values.
std::vector<std::string_view> chosen_values(std::string_view operation, Depth depth) {
  std::map<std::string_view, std::vector<std::string_view>> chosen = {
      {"depth", {depth == Depth::u16 ? "to=8" : "to=16"}},
      {"blur", {"sigma=1", "sigma=4", "sigma=12"}},
      {"box", {"size=3", "size=12", "size=101"}},
      {"sharpen", {"sigma=1", "sigma=9"}},
      {"convolve",
       {"kernel=\"1,2,1; 0,4,-2; 3,1,2\" divisor=12", "kernel=1,2,3,4,5,6,7 divisor=28"}},
      {"median", {"size=3", "size=5", "size=7"}},
      {"bilateral", {"size=3", "size=9"}},
      {"dilate", {"size=3", "size=9", "size=45"}},
      {"erode", {"size=5 shape=rect", "size=70 shape=rect", "size=21 shape=cross"}},
      {"open", {"size=3"}},
      {"close", {"size=3"}},
      {"tophat", {"size=3"}},
      {"blackhat", {"size=3"}},
      {"gradient", {"element='1,0,1'"}},
      {"merge", {"green=@source"}},
      {"convert", {"code=rgb2hsv", "code=rgb2lab"}},
      {"components", {"min-area=2"}},
      {"pad", {"size=3 border=replicate"}},
      {"letterbox", {"width=4224 height=2048"}},
      {"affine", {"matrix='1,0,0.5; 0,1,0.25'"}},
      {"perspective", {"matrix='1,0,0.5; 0,1,0.25; 0,0,0.9999' filter=cubic"}},
      {"undistort", {"coefficients=-0.0001,0,0,0"}},
      {"adaptive-threshold", {"method=mean", "method=gaussian"}},
      {"auto-levels", {"clip=0.1"}},
      // A limit is a whole count, and so would not be in proportion to the model's.
      {"clahe", {"clip=0 tiles=8"}},
      {"canny", {"low=50 high=150"}},
      {"resize",
       {"scale=1.01 filter=cubic", "scale=0.997 filter=linear", "scale=1.01 filter=nearest",
        "scale=0.5", "scale=0.04"}},
      {"crop", {"x=1 y=1"}},
      // A slight angle keeps the noise in the last rows.
      {"rotate", {"degrees=90", "degrees=180", "degrees=270", "degrees=0.02 expand=false"}},
      {"flip", {"axis=horizontal", "axis=vertical"}},
      {"tone", {"highlights=-50 shadows=50"}},
      // Each reaches the last corner.
      {"heal", {"strokes=0.9999,0.9999 size=0.0005"}},
      {"clone", {"strokes=0.9999,0.9999 size=0.01 dx=-0.001"}},
      {"mask-polygon", {"points=\"0.5,0.5; 1.1,0.9; 0.9,1.1\" feather=0.3 as=m"}},
      {"mask-brush", {"strokes=\"0.5,0.5 0.99,0.99\" size=0.3 softness=1 as=m"}},
      {"mask-refine", {"image=@source radius=0.0005 as=m"}}};
  return chosen[operation];
}

/// The model has other distances and other places than the huge image. On integers `abs` does
/// nothing, and the planes of `split` would pass the limit on pixels. `develop` changes only a RAW.
bool is_left_out(std::string_view operation, Depth depth) {
  return operation == "distance" || operation == "remap" || operation == "develop" ||
         (depth != Depth::f32 && (operation == "abs" || operation == "split"));
}

/// Dark down to `first_noisy_row`, and `block` repeated from there.
Image dark_then_noisy(Size size, int first_noisy_row, const Image& block) {
  const Format format = block.shape().format;
  const Pixel dark = Pixel{.a = format.full()}.with_gray(format.from_levels(2));
  // A row for each of the block's, and a dark one.
  const Image kinds({{size.width, noise_block.height + 1}, format});
  for_each_pixel(kinds.shape().bounds(), [&](int x, int y) {
    const bool noisy = y < noise_block.height;
    store_pixel(kinds.rows(), x, y,
                noisy ? load_pixel(block.rows(), x % noise_block.width, y) : dark);
  });
  Image image({size, format});
  const auto fill = [&](Rect strip) {
    for (int y = strip.y; y < strip.bottom(); ++y) {
      const int kind = y < first_noisy_row ? noise_block.height : y % noise_block.height;
      std::copy_n(kinds.rows().at(0, kind), image.rows().row_bytes(), image.rows().at(0, y));
    }
  };
  // Touching gigabytes for the first time takes one thread seconds.
  std::vector<std::future<void>> fills;
  for (const Rect strip : strips_of(image.shape().bounds(), 8)) {
    fills.push_back(std::async(std::launch::async, fill, strip));
  }
  for (std::future<void>& one : fills) one.get();
  return image;
}

/// The last corner comes last. Each starts at a column where device rows may start.
std::array<Rect, 4> corners_of(Size size) {
  constexpr int alignment = 16;
  const int x = (size.width - corner_size.width) / alignment * alignment;
  const int y = size.height - corner_size.height;
  return {Rect::of(corner_size), Rect::between(x, 0, size.width, corner_size.height),
          Rect::between(0, y, corner_size.width, size.height),
          Rect::between(x, y, size.width, size.height)};
}

/// A rectangle of a plane as an image of its own, which a kernel reaches with small offsets.
OwnedRows view_of(const OwnedRows& owned, Rect rect) {
  Rows rows = owned.rows.part(rect);
  rows.window = Rect::of(rect.size());
  rows.shape.size = rect.size();
  return {rows, owned.buffer};
}

class HugeImage : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (!backend_) return;
    constexpr std::size_t needed_bytes = 30'000'000'000;
    if (cuda_status().memory_bytes < needed_bytes) GTEST_SKIP() << "Skipped for want of 30 GB";
    workspace_.emplace(make_backend(GetParam()), Workspace::Keep::source);
  }

  void expect_every_operation_right(const Shape& shape) {
    load(shape);
    for (const Operation& operation : built_in_operations()) {
      if (is_left_out(operation.name, shape.format.depth)) continue;
      for (const Step& step : steps_of(operation)) {
        SCOPED_TRACE(step_text(step));
        expect_right(step);
      }
    }
  }

 private:
  void load(const Shape& shape) {
    const Image block = noise_image({noise_block, shape.format}, random_);
    model_ = dark_then_noisy(model_size, model_size.height - noise_block.height, block);
    model_for_patches_ = dark_then_noisy(model_size_for_patches(shape.size), 0, block);
    const int first_noisy_row = shape.size.height - shape.size.height / rows_per_noisy_row;
    // The second image is the same memory, a row further on.
    const Image both =
        dark_then_noisy({shape.size.width, shape.size.height + 1}, first_noisy_row, block);
    EXPECT_GT(first_noisy_row * both.rows().pitch, std::int64_t{1} << 32);
    const Buffer& memory = both.owned().buffer;
    second_ = std::make_shared<const FileContent>(
        FileContent{Image(shape, Buffer(memory, both.rows().at(0, 1)))});
    workspace_->set_source(Image(shape, memory));
    by_region_.set_source(workspace_->source());
  }

  std::vector<Step> steps_of(const Operation& operation) {
    std::vector<Step> steps;
    for (const std::string_view values :
         chosen_values(operation.name, model_.shape().format.depth)) {
      steps.push_back(parse_chain(concat(operation.name, " ", values)).front());
    }
    if (!steps.empty()) return steps;
    Step step = random_step(operation, {noise_block, model_.shape().format}, random_);
    if (operation.group == Group::two_images) set_value(step, "image", File{"second", second_});
    return {step};
  }

  void copy(const Rows& from, const Target& to) {
    const Plan plan = plan_chain({}, from.shape);
    workspace_->backend().run({plan.passes.front(), from, {}, to, {}});
    workspace_->backend().finish();
  }

  /// The corners of the plan's result. They are poisoned first, since the pool reuses memory.
  std::vector<Image> computed_corners(const Plan& plan) {
    Backend& backend = workspace_->backend();
    const OwnedRows output = backend.allocate(plan.output(), plan.output().bounds());
    const std::array corners = corners_of(plan.output().size);
    std::vector<Image> results;
    for (const Rect corner : corners) {
      const Image& poison =
          results.emplace_back(image_of({corner.size(), plan.output().format}, {205}));
      copy(backend.upload(poison, poison.shape().bounds()).rows,
           backend.target_for(view_of(output, corner)));
    }
    workspace_->render(plan, backend.target_for(output));
    for (std::size_t i = 0; i < corners.size(); ++i) {
      copy(view_of(output, corners.at(i)).rows, Target::host(results[i].rows()));
    }
    return results;
  }

  void expect_right(const Step& step) {
    const Plan plan = plan_to_last({step}, workspace_->source().shape());
    ASSERT_TRUE(plan.passes.back().stages.back().step == 0 || step.operation().measures())
        << "these values do nothing; choose others";
    const Tolerance tolerance = tolerance_of(step);
    const std::vector<Image> computed = computed_corners(plan);
    if (std::ranges::any_of(plan.passes, &Pass::sees_whole_image)) {
      const Size size = computed.back().shape().size;
      const Image& model = step_text(step).starts_with("denoise") ? model_for_patches_ : model_;
      const Size whole = model.shape().size;
      const Rect last{whole.width - size.width, whole.height - size.height, size.width,
                      size.height};
      EXPECT_TRUE(within(tolerance, computed.back(), part_of(reference_.run({step}, model), last)));
      return;
    }
    const std::array corners = corners_of(plan.output().size);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      EXPECT_TRUE(within(tolerance, computed[i], render_part(by_region_, plan, corners.at(i))))
          << "in the corner at " << corners.at(i).x << "," << corners.at(i).y;
    }
  }

  std::optional<Workspace> workspace_;
  Workspace by_region_{make_backend(BackendKind::reference), Workspace::Keep::nothing};
  Image model_;
  Image model_for_patches_;
  /// One for all steps, so that it is uploaded once.
  std::shared_ptr<const FileContent> second_;
};

TEST_P(HugeImage, EveryOperationReachesPast32BitOffsetsInFloat) {
  expect_every_operation_right(
      {{64 * model_size.width, 8 * model_size.height}, {Depth::f32, true, true}});
}

TEST_P(HugeImage, EveryOperationReachesPast32BitOffsetsIn8Bit) {
  expect_every_operation_right({{128 * model_size.width, 16 * model_size.height}, rgba8});
}

TEST_P(HugeImage, EveryOperationReachesPast32BitOffsetsIn16Bit) {
  expect_every_operation_right(
      {{128 * model_size.width, 8 * model_size.height}, {Depth::u16, true, true}});
}

ON_BACKENDS(HugeImage, BackendKind::cuda);

}  // namespace
}  // namespace warplight
