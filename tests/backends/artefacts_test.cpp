// Kinds of fault that other libraries have shipped, each looked for in every operation whose
// definition rules it out. Offsets past 32 bits are in huge_image_test.cpp.

#include <barrier>
#include <future>

#include "core/ops/pad.h"
#include "core/ops/window_size.h"
#include "support/backend_test.h"
#include "support/every_operation.h"
#include "support/random_steps.h"
#include "support/regions.h"

namespace warplight {
namespace {

/// An image of `pixel_at(x, y)`.
template <class Function>
Image drawn(const Shape& shape, Function pixel_at) {
  Image image(shape);
  for_each_pixel(shape.bounds(),
                 [&](int x, int y) { store_pixel(image.rows(), x, y, pixel_at(x, y)); });
  return image;
}

/// An image of `change(pixel)` for each pixel of another.
template <class Function>
Image mapped(const Image& image, Function change) {
  return drawn(image.shape(), [&](int x, int y) { return change(load_pixel(image.rows(), x, y)); });
}

Image filled(const Shape& shape, Pixel pixel) {
  return drawn(shape, [=](int /*x*/, int /*y*/) { return pixel; });
}

Rect centre_of(const Shape& shape) { return {shape.size.width / 2, shape.size.height / 2, 1, 1}; }

// A half-pixel shift.

/// Flipped both ways, which turns a shift along either axis into its opposite.
Image turned(const Image& image) {
  const Size size = image.shape().size;
  return drawn(image.shape(), [&](int x, int y) {
    return load_pixel(image.rows(), size.width - 1 - x, size.height - 1 - y);
  });
}

/// The step that does to a turned image what `step` does to an upright one.
Step turned(const Step& step, const Shape& input) {
  Step result = with_second_image(step, [](const Image& second) { return turned(second); });
  if (step.operation().name == "convolve") set_value(result, "flip", !step.toggle("flip"));
  if (step.operation().name == "pad") {
    for (const auto& [side, opposite] : {std::pair("top", "bottom"), std::pair("left", "right")}) {
      set_value(result, side, 1. * Pad::margin(step, opposite));
      set_value(result, opposite, 1. * Pad::margin(step, side));
    }
  }
  if (step.operation().name == "crop") {
    const Size kept = plan_chain({step}, input).output().size;
    set_value(result, "x", input.size.width - kept.width - step.number("x"));
    set_value(result, "y", input.size.height - kept.height - step.number("y"));
    set_value(result, "width", static_cast<double>(kept.width));
    set_value(result, "height", static_cast<double>(kept.height));
  }
  return result;
}

/// Colour counts as much as it shows. Dividing by an alpha near zero magnifies any rounding.
Image over_black(const Image& image) {
  const float full = image.shape().format.full();
  return mapped(image, [=](Pixel pixel) {
    return pixel.map([&](float value) { return value * (pixel.a / full); });
  });
}

/// OpenCV's nearest resize goes by a pixel's corner, as does its area if one side alone grows. A
/// nearest rotation meets a tie at the centre, unless that is a pixel.
bool favours_a_side(const Step& step, const Shape& input) {
  const bool nearest = has_value(step, "filter", "nearest");
  if (step.operation().name == "rotate") return nearest && input.size.area() % 2 == 0;
  const Size to = step.operation().name == "letterbox"
                      ? Letterbox::place_of(input.size, step).size()
                      : plan_chain({step}, input).output().size;
  const bool mixed = (to.width > input.size.width) != (to.height > input.size.height);
  return nearest || (has_value(step, "filter", "area") && mixed);
}

bool is_from_camera(const Step& step, const Shape& /*input*/) {
  return step.text("code").starts_with("bayer") || step.text("code").starts_with("yuv");
}

Exemption grain() { return {{"grain"}, "it is another pattern in every place"}; }

Exemption placed_masks() {
  return {{"mask-linear", "mask-radial", "mask-polygon", "mask-brush"},
          "they lie where their places say"};
}

std::vector<Exemption> lopsided_steps() {
  return {
      placed_masks(),
      grain(),
      {{"heal", "clone"}, "their strokes lie where their places say"},
      {{"denoise"}, "its blocks are counted from the top left"},
      {{"box", "dilate", "erode", "open", "close", "tophat", "blackhat", "gradient"},
       "a window with an even side has no middle pixel, and a drawn one has its own shape",
       [](const Step& step, const Shape&) {
         return window_of(step).area() % 2 == 0 ||
                (step.operation().name != "box" && step.has("element"));
       }},
      {{"affine", "perspective", "undistort", "remap"}, "their places count from the top left"},
      {{"split"}, "red stays on top"},
      {{"convert"}, "a camera's pattern starts at the top left", is_from_camera},
      {{"lens"},
       "a tilt widens one side",
       [](const Step& step, const Shape&) {
         return step.number("vertical") != 0 || step.number("horizontal") != 0;
       }},
      {{"and", "or", "xor"},
       "a stretched image's last bit can turn over many",
       [](const Step& step, const Shape&) { return has_value(step, "fit", "stretch"); }},
      {{"letterbox"},
       "an odd margin cannot be shared evenly",
       [](const Step& step, const Shape& input) {
         const Rect place = Letterbox::place_of(input.size, step);
         return place.x + place.right() != step.integer("width") ||
                place.y + place.bottom() != step.integer("height");
       }},
      {{"convolve"},
       "a kernel with an even side has no middle weight",
       [](const Step& step, const Shape&) { return step.grid("kernel").cells.size() % 2 == 0; }},
      {{},
       "an odd margin cannot be shared evenly round a centred image",
       [](const Step& step, const Shape& input) {
         if (!has_value(step, "fit", "center") || !step.has("image")) return false;
         const Size second = step.file("image").content->image.shape().size;
         return (input.size.width - second.width) % 2 != 0 ||
                (input.size.height - second.height) % 2 != 0;
       }},
      {{"sobel", "scharr"},
       "x and y change sign with the direction",
       [](const Step& step, const Shape&) { return !has_value(step, "output", "magnitude"); }},
      {{"canny"},
       "a tie, which integers often make, goes to the left or upper pixel",
       [](const Step&, const Shape& input) { return input.format.depth != Depth::f32; }},
      {{"clahe"}, "OpenCV pads two sides only, and blends tiles by a pixel's corner"},
      {{"resize", "rotate", "letterbox"},
       "a choice between two pixels must favour one",
       favours_a_side},
      {{"resize"},
       "OpenCV's fx counts from the left, and the size is rounded on the right",
       [](const Step& step, const Shape&) { return step.has("scale"); }}};
}

using HalfPixelShift = BackendTest;

TEST_P(HalfPixelShift, TurningTheImageOverTurnsTheResultOver) {
  const auto holds = [&](Step step, const Shape& shape) {
    // Labels count from the top left.
    if (has_value(step, "output", "labels")) step.set("output", Choice{0});
    const Image input = noise_image(shape, random_);
    const Image upside_down = backend_->run({turned(step, shape)}, turned(input));
    // A stretched second image is resized, and that sums in the other order when turned.
    const bool stretches =
        has_value(step, "fit", "stretch") && tolerance_of(step).deep < rounded.deep;
    const Tolerance tolerance = stretches ? rounded : tolerance_of(step);
    return within(tolerance, over_black(turned(upside_down)),
                  over_black(backend_->run({step}, input)));
  };
  expect_of_every_operation({{{37, 23}, {24, 31}, {66, 18}}, lopsided_steps(), holds}, random_);
}

ON_ALL_BACKENDS(HalfPixelShift);

// An empty or dark border, and failure on an image smaller than the kernel.

Image flat_image(const Shape& shape) {
  const Format format = shape.format;
  const Pixel pixel{format.from_levels(200), format.from_levels(120), format.from_levels(70),
                    format.from_levels(180)};
  return filled(shape, format.colour ? pixel : pixel.with_gray(pixel.r));
}

/// The step, with a second image that is flat and covers `size`, and a kernel that sums to one.
Step flattened(const Step& step, Size size) {
  Step result = with_second_image(step, [&](const Image& second) {
    return flat_image({size, second.shape().format});
  });
  if (step.operation().name == "convolve") {
    Grid kernel = step.grid("kernel");
    double sum = 0;
    for (double& weight : kernel.cells) sum += weight = std::abs(weight);
    set_value(result, "kernel", kernel);
    set_value(result, "divisor", sum);
    set_value(result, "offset", 0.);
  }
  return result;
}

/// The steps that may treat the edge of a flat image unlike its middle, and then `others`.
std::vector<Exemption> uneven_steps_and(std::initializer_list<Exemption> others) {
  std::vector<Exemption> exemptions = {
      {{},
       "border=zero darkens",
       [](const Step& step, const Shape&) { return has_value(step, "border", "zero"); }},
      {{},
       "a constant border has its own colour",
       [](const Step& step, const Shape&) { return has_value(step, "border", "constant"); }},
      {{"letterbox"}, "its margin has its own colour"},
      {{"lens"},
       "it lightens the corners, and at a given zoom may leave them empty",
       [](const Step& step, const Shape&) {
         return step.number("vignetting") != 0 || step.has("zoom");
       }},
      {{"rotate"}, "a free angle leaves the corners empty", [](const Step& step, const Shape&) {
         return std::fmod(step.number("degrees"), 90) != 0;
       }}};
  exemptions.insert(exemptions.end(), others);
  return exemptions;
}

Exemption drawn_elements() {
  return {{},
          "as in OpenCV, a drawn element whose cells all lie outside finds black or white",
          [](const Step& step, const Shape&) {
            return has_value(step, "border", "ignore") && step.has("element");
          }};
}

Exemption planes() { return {{"split"}, "each plane has its own level"}; }

Exemption vignette() { return {{"vignette"}, "it is meant to darken the corners"}; }

using Borders = BackendTest;

TEST_P(Borders, TheEdgesOfAFlatImageEndLikeItsCentre) {
  const auto holds = [&](const Step& step, const Shape& shape) {
    const Image output = backend_->run({flattened(step, shape.size)}, flat_image(shape));
    const Rect centre = centre_of(output.shape());
    return within(exact_on_integers, output,
                  filled(output.shape(), load_pixel(output.rows(), centre.x, centre.y)));
  };
  expect_of_every_operation({{{45, 31}, {70, 18}},
                             uneven_steps_and({vignette(), placed_masks(), grain(), planes()}),
                             holds},
                            random_);
}

TEST_P(Borders, AnImageSmallerThanTheKernelEndsLikeTheCentreOfALargeOne) {
  Workspace reference(make_backend(BackendKind::reference), Workspace::Keep::nothing);
  const auto holds = [&](const Step& step, const Shape& shape) {
    const Shape large{{64, 64}, shape.format};
    const Plan plan = plan_step(flattened(step, large.size), large);
    reference.set_source(flat_image(large));
    const Image centre = render_part(reference, plan, centre_of(plan.output()));
    const Image output = backend_->run({flattened(step, shape.size)}, flat_image(shape));
    return within(step.operation().tolerance, output,
                  filled(output.shape(), load_pixel(centre.rows(), 0, 0)));
  };
  const Exemption blobs{{"components"}, "it keeps a blob by its area"};
  const Exemption clahe{{"clahe"}, "its limit is a whole count, which depends on a tile's area"};
  expect_of_every_operation({{{1, 1}, {1, 8}, {7, 1}, {2, 3}},
                             uneven_steps_and({vignette(), placed_masks(), grain(), planes(), clahe,
                                               drawn_elements(), blobs}),
                             holds},
                            random_);
}

TEST_P(Borders, AFlatImageIsUnchangedByEveryNormalisedFilter) {
  const auto holds = [&](const Step& step, const Shape& shape) {
    const std::vector gray = {shape.format.from_levels(200)};
    const Image output = backend_->run({flattened(step, shape.size)}, image_of(shape, gray));
    return within(exact_on_integers, output, image_of(output.shape(), gray));
  };
  const std::vector<Size> sizes = {{1, 1}, {1, 8}, {45, 31}};
  expect_of_every_operation(
      {sizes,
       uneven_steps_and(
           {{{"sobel", "scharr", "laplacian", "canny", "tophat", "blackhat", "gradient"},
             "they show change, and there is none"},
            {{"adaptive-threshold", "otsu", "triangle"}, "they give only black and white"},
            {{"normalize", "distance", "components"},
             "they give other numbers than they are given"},
            drawn_elements(),
            {{"clahe"}, "OpenCV's rule moves even a flat image's level"}}),
       holds,
       {Group::neighbourhood, Group::whole_image, Group::geometry}},
      random_);
  // Random values stay in the usual ranges.
  for (const Step& step : parse_chain("blur sigma=25 | box size=99 | close size=41 shape=rect")) {
    for (const Size size : sizes) {
      for (const Format format : all_formats()) {
        EXPECT_TRUE(holds(step, {size, format})) << step_text(step);
      }
    }
  }
}

TEST_P(Borders, CannysEdgeReachesBothSidesOfTheImage) {
  for (const Format format : all_formats()) {
    const auto white_if = [full = format.full()](bool white) {
      return Pixel{.a = full}.with_gray(white ? full : 0);
    };
    for (const int length : {1, 2, 8, 67, 300}) {
      for (const bool upright : {true, false}) {
        const Size size = upright ? Size{8, length} : Size{length, 8};
        const Image halves =
            drawn({size, format}, [&](int x, int y) { return white_if((upright ? x : y) > 3); });
        const Image edge = drawn({size, format.in_gray()},
                                 [&](int x, int y) { return white_if((upright ? x : y) == 3); });
        EXPECT_TRUE(identical(backend_->run("canny low=50 high=100", halves), edge));
      }
    }
  }
}

ON_ALL_BACKENDS(Borders);

// Bleeding of hidden colour.

std::vector<Exemption> steps_that_see_hidden_colour() {
  return {{{"convolve", "median", "bilateral", "sobel", "laplacian", "dilate", "erode", "open",
            "close", "tophat", "blackhat", "gradient", "scharr", "adaptive-threshold", "canny"},
           "as in OpenCV, a neighbour counts whatever its alpha"},
          {{"auto-levels", "equalize", "clahe", "otsu", "triangle", "normalize"},
           "their statistics count every pixel"},
          {{"split", "merge", "in-range", "convert", "distance", "components"},
           "they take samples for numbers, and give no alpha"},
          {{"denoise"}, "a block holds its pixels whatever their alpha"},
          {{"heal", "clone"}, "they take pixels from elsewhere, clear or not"},
          {{"mask-range", "mask-refine"}, "a mask has no alpha, and is made from every pixel"}};
}

/// The image, with `gray` as the colour of every fully transparent pixel.
Image hiding(float gray, const Image& image) {
  return mapped(image, [=](Pixel pixel) { return pixel.a == 0 ? pixel.with_gray(gray) : pixel; });
}

using HiddenColour = BackendTest;

TEST_P(HiddenColour, ChangingItChangesNoVisiblePixel) {
  const auto holds = [&](const Step& step, const Shape& shape) {
    if (step.operation().name == "convert" && is_from_camera(step, shape))
      return testing::AssertionSuccess();
    const Shape with_alpha{shape.size, {shape.format.depth, shape.format.colour, true}};
    const Image input = noise_image(with_alpha, random_);
    const auto visible = [&](float hidden) {
      return hiding(0, backend_->run({step}, hiding(hidden, input)));
    };
    return identical(visible(shape.format.full()), visible(0));
  };
  expect_of_every_operation({{{41, 27}}, steps_that_see_hidden_colour(), holds}, random_);
}

TEST_P(HiddenColour, ARedDiscOnClearGreenStaysPureRed) {
  const Image disc = drawn({{40, 40}, rgba8}, [](int x, int y) {
    return std::hypot(x - 20, y - 20) < 9 ? Pixel{255, 0, 0, 200} : Pixel{0, 255, 0, 0};
  });
  const std::vector<Exemption> exemptions = steps_that_see_hidden_colour();
  for (const Operation& operation : built_in_operations()) {
    if (operation.group != Group::neighbourhood && operation.group != Group::geometry) continue;
    const auto covers = [&](const Exemption& one) { return one.covers(Step(operation), {}); };
    if (std::ranges::any_of(exemptions, covers)) continue;
    int visible = 0;
    for (int i = 0; i < 20; ++i) {
      Step step = random_step(operation, disc.shape(), random_);
      if (operation.find_parameter("fill") && step.has("fill"))
        step.set("fill", Grid{3, {255, 0, 0}});
      if (operation.name == "lens") step.set("vignetting", 0.);
      const Image output = backend_->run({step}, disc);
      const Image red = mapped(output, [&](Pixel pixel) {
        visible += pixel.a > 0 ? 1 : 0;
        return pixel.a > 0 ? Pixel{255, 0, 0, pixel.a} : pixel;
      });
      EXPECT_TRUE(identical(output, red)) << step_text(step);
    }
    EXPECT_GT(visible, 0) << operation.name;
  }
}

ON_ALL_BACKENDS(HiddenColour);

// State shared between streams.

using SharedState = BackendTest;

TEST_P(SharedState, WorkspacesOnTwoThreadsGiveWhatEachGivesAlone) {
  struct Result {
    Step step;
    Image image;
  };
  // The threads start each operation together, each with its own image and values.
  const auto run_all = [kind = GetParam()](unsigned seed, std::barrier<>* start) {
    const auto leave = [](std::barrier<>* barrier) { barrier->arrive_and_drop(); };
    const std::unique_ptr<std::barrier<>, decltype(leave)> leaves_even_on_error(start);
    Random random(seed);
    Runner runner(kind);
    std::vector<Result> results;
    for (const Format format : {gray8, rgb8, Format{Depth::f32, true, true}}) {
      const Image input = noise_image({{60, 40}, format}, random);
      for (const Operation& operation : built_in_operations()) {
        const Step step = random_step(operation, input.shape(), random);
        if (start != nullptr) start->arrive_and_wait();
        results.push_back({step, runner.run({step}, input)});
      }
    }
    return results;
  };
  std::barrier<> start(2);
  auto other = std::async(std::launch::async, run_all, 1, &start);
  const std::array together = {run_all(0, &start), other.get()};
  for (const unsigned seed : {0, 1}) {
    const std::vector<Result> alone = run_all(seed, nullptr);
    for (std::size_t i = 0; i < alone.size(); ++i) {
      EXPECT_TRUE(identical(together.at(seed)[i].image, alone[i].image))
          << step_text(alone[i].step);
    }
  }
}

ON_ALL_BACKENDS(SharedState);

}  // namespace
}  // namespace warplight
