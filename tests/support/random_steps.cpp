#include "support/random_steps.h"

#include "core/chain/links.h"
#include "engine/editing/rearranging.h"

namespace warplight {
namespace {

double share(Random& random) { return static_cast<double>(random()) / Random::max(); }

/// Mostly from the usual range, and more often near its low end, which keeps `reference` quick.
double random_number(const Parameter& parameter, Random& random) {
  const Range range = parameter.usual_range();
  const double place = parameter.unit.is_length ? std::pow(share(random), 3) : share(random);
  const double number = std::lerp(range.low, range.high, place);
  if (parameter.kind == ParameterKind::number) return number;
  const auto whole = static_cast<int>(std::rint(number));
  return parameter.kind == ParameterKind::odd_integer ? whole | 1 : whole;
}

Grid random_grid(const Parameter& parameter, Random& random) {
  const auto count = [&](Range range) {
    return between(static_cast<int>(range.low), std::min(static_cast<int>(range.high), 12), random);
  };
  Grid grid{count(parameter.columns), {}};
  grid.cells.resize(static_cast<std::size_t>(grid.columns) * count(parameter.rows));
  for (double& cell : grid.cells) {
    const Range usual =
        parameter.usual.low < parameter.usual.high ? parameter.usual : Range{-0.8, 1.2};
    cell = std::lerp(usual.low, usual.high, share(random));
    if (parameter.name == "element") cell = std::rint(cell);
  }
  if (parameter.columns.low != 3 || parameter.columns.high != 3) return grid;
  // A matrix that keeps much of a small image in sight.
  const bool is_camera = parameter.name.ends_with("camera");
  const std::array<double, 9> sizes = {is_camera ? 9 : 0.6,
                                       0.6,
                                       9,
                                       is_camera ? 0 : 0.6,
                                       is_camera ? 9 : 0.6,
                                       9,
                                       is_camera ? 0 : 0.02,
                                       is_camera ? 0 : 0.02,
                                       0};
  for (std::size_t i = 0; i < grid.cells.size(); ++i)
    grid.cells[i] = (grid.cells[i] - 0.2) * sizes.at(i) + (i % 4 != 0           ? 0
                                                           : is_camera && i < 8 ? 60
                                                                                : 1);
  return grid;
}

File random_image_file(const Shape& input, Random& random) {
  Shape shape{input.size, all_formats().at(between(0, 11, random))};
  if (random() % 2 == 0) shape.format = input.format;
  if (random() % 2 == 0) shape.size = {between(1, 40, random), between(1, 40, random)};
  return {concat("a \"second\" | image #", random(), ".png"),
          std::make_shared<FileContent>(FileContent{noise_image(shape, random)})};
}

Grid random_curve(Random& random) {
  Grid points{2, {}};
  for (int x = between(0, 40, random); x <= 255; x += between(10, 200, random)) {
    points.cells.insert(points.cells.end(), {static_cast<double>(x), 255 * share(random)});
  }
  return points;
}

/// Some are for a mask, and some for retouching.
Strokes random_strokes(Random& random) {
  const bool retouches = random() % 2 == 0;
  Strokes strokes(between(1, 6, random));
  for (Stroke& stroke : strokes) {
    stroke.path.resize(between(1, 5, random));
    for (Spot& spot : stroke.path) spot = {1.2 * share(random) - 0.1, 1.2 * share(random) - 0.1};
    stroke.erases = !retouches && random() % 3 == 0;
    if (retouches && random() % 2 == 0) stroke.dx = share(random) - 0.5;
    for (std::optional<double>* setting : {&stroke.size, &stroke.softness, &stroke.opacity}) {
      if (random() % 2 == 0) *setting = share(random);
    }
    // Healing a large area would take `reference` long.
    if (retouches) stroke.size = share(random) / 30;
  }
  return strokes;
}

File random_cube_file(Random& random) {
  const int points = between(2, 9, random);
  const Size size{3 * points, random() % 2 == 0 ? points * points : 1};
  FileContent cube{noise_image({size, {Depth::f32, false, false}}, random)};
  if (random() % 2 == 0) cube.domain_low = {0.1F, -0.2F, 0};
  return {"look.cube", std::make_shared<FileContent>(cube)};
}

/// Places in and a little round an image of that size, in one map or two.
void give_maps(Step& step, Size image, Random& random) {
  const Size size =
      random() % 2 == 0 ? image : Size{between(1, 40, random), between(1, 40, random)};
  const bool is_one = random() % 2 == 0;
  const auto place = [&](int side) { return static_cast<float>((side + 8) * share(random) - 4); };
  for (const std::string_view name : is_one ? std::vector{"map"} : std::vector{"x", "y"}) {
    const Image map({size, {Depth::f32, false, is_one}});
    for_each_pixel(Rect::of(size), [&](int x, int y) {
      store_pixel(map.rows(), x, y,
                  Pixel{.a = place(image.height)}.with_gray(
                      place(name == "y" ? image.height : image.width)));
    });
    step.set(name,
             File{concat(name, random(), ".npy"), std::make_shared<FileContent>(FileContent{map})});
  }
}

Value random_value(const Parameter& parameter, const Shape& input, Random& random) {
  if (parameter.initial.empty() && random() % 2 == 0) return Unset{};
  if (parameter.kind == ParameterKind::result) return Unset{};
  if (parameter.kind == ParameterKind::strokes) return random_strokes(random);
  if (parameter.is_numeric()) return random_number(parameter, random);
  if (parameter.kind == ParameterKind::toggle) return random() % 2 == 0;
  if (parameter.kind == ParameterKind::grid) return random_grid(parameter, random);
  if (parameter.kind == ParameterKind::curve) return random_curve(random);
  if (parameter.kind == ParameterKind::cube_file) return random_cube_file(random);
  if (parameter.kind == ParameterKind::image) return random_image_file(input, random);
  return Choice{between(0, static_cast<int>(parameter.choices.size()) - 1, random)};
}

bool is_valid(const Step& step, const Shape& input) {
  try {
    return plan_step(step, input).output().size.area() <= 4 * input.size.area() + 20'000;
  } catch (const Error&) {
    return false;
  }
}

/// A step to follow `chain`, with names in about half of the places that take one.
Step linked_step(const Operation& operation, Chain chain, const Shape& input, Random& random) {
  const std::vector<std::string> names = names_before(chain, chain.size());
  const auto any_name = [&] {
    return Name{names[std::max(random() % names.size(), random() % names.size())]};
  };
  const Value from = random() % 4 == 0 ? Value(any_name()) : Value();
  chain.emplace_back(operation).set("from", from);
  const Shape shape =
      plan_chain(before_step(chain, static_cast<int>(chain.size()) - 1), input).output();
  Step step = random_step(operation, shape, random);
  for (const Parameter& parameter : step.parameters()) {
    const bool takes_name =
        parameter.kind == ParameterKind::image || parameter.kind == ParameterKind::result;
    if (takes_name && random() % 2 == 0) step.set(parameter.name, any_name());
  }
  step.set("from", from);
  if (random() % 8 == 0) step.set("mask", random_image_file(shape, random));
  if (random() % 4 == 0) step.set("mix", share(random));
  if (random() % 4 != 0) step.set("as", Name{concat("step-", chain.size())});
  step.enabled = random() % 10 != 0;
  return step;
}

}  // namespace

std::span<const Operation> built_in_operations() {
  return {operations().begin(), std::ranges::find_if(operations(), &Operation::runs_code)};
}

int between(int low, int high, Random& random) {
  return low + static_cast<int>(random() % (high - low + 1));
}

Step random_step(const Operation& operation, const Shape& input, Random& random) {
  constexpr int most_tries = 100'000;
  for (int tries = 0; tries < most_tries; ++tries) {
    Step step(operation);
    for (std::size_t i = 0; i < operation.parameters.size(); ++i) {
      step.set(i, random_value(operation.parameters[i], input, random));
    }
    if (operation.name == "remap") give_maps(step, input.size, random);
    if (operation.makes_mask()) step.set("as", Name{concat("mask-", random())});
    if (is_valid(step, input)) return step;
  }
  throw Error(concat("no random values make a valid ", operation.name, " for ", to_text(input)));
}

Chain random_chain(int steps, const Shape& input, Random& random) {
  Chain chain;
  for (int i = 0; i < steps; ++i) {
    const Operation& operation = built_in_operations()[random() % built_in_operations().size()];
    chain.push_back(random_step(operation, plan_chain(chain, input).output(), random));
  }
  return chain;
}

Chain random_graph(int steps, const Shape& input, Random& random) {
  Chain chain;
  while (std::ssize(chain) < steps) {
    const Operation& operation = built_in_operations()[random() % built_in_operations().size()];
    // Fewer filters leave longer programs, with more of their branches inside them.
    const bool is_filter = operation.group >= Group::neighbourhood && !operation.makes_mask();
    if (is_filter && random() % 2 == 0) continue;
    try {
      Chain longer = chain;
      longer.push_back(linked_step(operation, chain, input, random));
      plan_chain(longer, input);
      chain = std::move(longer);
    } catch (const Error&) {
      continue;  // Its images differ in size.
    }
  }
  return chain;
}

Plan plan_to_last(const Chain& chain, const Shape& input, Fusion fusion) {
  return plan_chain(chain.empty() ? chain : up_to_step(chain, static_cast<int>(chain.size()) - 1),
                    input, fusion);
}

}  // namespace warplight
