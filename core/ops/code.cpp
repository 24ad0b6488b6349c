#include "core/ops/code.h"

#include "core/chain/chain_text.h"
#include "core/code/user_code.h"
#include "core/ops/second_image.h"

namespace warplight {
namespace {

Parameter text_parameter(std::string_view name, std::string_view help,
                         std::vector<std::string_view> excludes = {}) {
  return {.name = name, .help = help, .kind = ParameterKind::text, .excludes = std::move(excludes)};
}

Parameter layout_parameter(std::string_view name, std::string_view help) {
  return {.name = name,
          .help = help,
          .kind = ParameterKind::choice,
          .initial = "auto",
          .choices = {"auto", "gray", "rgb", "rgba", "bgr", "bgra", "planar"}};
}

Parameter type_parameter(std::string_view name, std::string_view help) {
  return {.name = name,
          .help = help,
          .kind = ParameterKind::choice,
          .initial = "auto",
          .choices = {"auto", "8", "16", "float"}};
}

Parameter tolerance_parameter(std::string_view help) {
  return {.name = "tolerance",
          .help = help,
          .range = {0, 255},
          .usual = {0, 8},
          .unit = "levels",
          .unset_means = 1};
}

Parameter timeout_parameter() {
  return {.name = "timeout",
          .help = "How long one run may take while it is checked",
          .range = {0.05, 600},
          .usual = {1, 30},
          .unit = "s",
          .unset_means = usual_timeout_s};
}

constexpr Tolerance one_level{.levels = 1, .deep = 1. / 255};

Tolerance stated_tolerance(const Step& step) {
  const double levels = step.has("tolerance") ? step.number("tolerance") : 1;
  return {.levels = levels, .deep = levels / 255};
}

/// On `cpu` a kernel's step runs the steps that it is like.
Tolerance tolerance_of_like(const Step& step) {
  Tolerance sum = rounded;
  for (const Step& built_in : Kernel::like(step).value_or(Chain())) {
    const Tolerance own = cpu_tolerance_of(built_in);
    sum.levels += own.levels;
    sum.deep += own.deep;
    sum.stray_share += own.stray_share;
  }
  return sum;
}

}  // namespace

Operation Code::declare() {
  return {
      .name = "code",
      .group = Group::code,
      .help = "Runs your own C++ on each pixel",
      .meaning =
          "The code returns the new pixel. It sees its own as p, in floats with 1 for full "
          "scale, and also x, y, width, height, its neighbours as in(dx, dy), and the second "
          "image's pixel as other. slider(NAME, START, LOW, HIGH); declares a number that the "
          "step sets.",
      .parameters =
          {{.name = "pixel", .help = "The code", .kind = ParameterKind::code, .excludes = {"file"}},
           {.name = "file", .help = "A file that holds the code", .kind = ParameterKind::code_file},
           {.name = any_slider,
            .help = "The value of the slider with that name",
            .kind = ParameterKind::sliders},
           {.name = "radius",
            .help = "How far in(dx, dy) reaches",
            .kind = ParameterKind::integer,
            .initial = "0",
            .range = {0, 64},
            .usual = {0, 15},
            .unit = "px"},
           border_parameter("reflect101"),
           {.name = "output",
            .help = "Whether the result is in colour; a gray one keeps the red",
            .kind = ParameterKind::choice,
            .initial = "same",
            .choices = {"same", "gray", "color"}},
           SecondImage::image_parameter(),
           SecondImage::fit_parameter(),
           tolerance_parameter("How far the GPU's result may lie from the CPU's"),
           timeout_parameter()},
      .starter = "pixel='return p;'",
      .precision = Precision::carried,
      .tolerance = one_level,
      .tolerance_of = stated_tolerance,
      .cpu_tolerance = exact};
}

void Code::lower(const Step& step, Lowering& stages) {
  if (!step.code) throw Error("its code has not been loaded");
  step.code->lower(step, stages);
}

Operation Kernel::declare() {
  return {
      .name = "kernel",
      .group = Group::code,
      .help = "Runs a __global__ function from your own CUDA file",
      .meaning =
          "It is given the whole image in the layout that it expects, once it has passed its "
          "checks in a child process. What is not stated is read from its signature. On cpu and "
          "reference, the steps that like names run in its place.",
      .parameters =
          {{.name = "file", .help = "The .cu file", .kind = ParameterKind::code_file},
           text_parameter("entry", "The function, if the file has several"),
           text_parameter("like", "The built-in steps that it should equal, or copy for none"),
           text_parameter("args", "Its arguments, as in \"in, out, width, height, 0.5\""),
           text_parameter("block", "The threads of a block, as in 32x8 or 256"),
           text_parameter("threads",
                          "How many threads the grid must cover, as in \"width / 4, height\"; the "
                          "default is one for each pixel of the result",
                          {"grid"}),
           text_parameter("grid", "The number of blocks, as in \"(width + 31) / 32, height\""),
           text_parameter("shared", "The bytes of dynamic shared memory"),
           text_parameter("define", "Values for its macros, as in \"TILE=16 RADIUS=6\""),
           layout_parameter("layout", "The channels of its input"),
           type_parameter("type", "The samples of its input"),
           layout_parameter("out-layout", "The channels of its output"),
           type_parameter("out-type", "The samples of its output"),
           {.name = "pitch",
            .help = "Rows are padded to a multiple of this; the default is 256 if it is given a "
                    "pitch, and otherwise none",
            .kind = ParameterKind::integer,
            .range = {1, 4096},
            .unit = "bytes",
            .unset_means = 256},
           text_parameter("multiple",
                          "What the image's sides must be multiples of, as in 16x16; the default "
                          "is any size"),
           tolerance_parameter("How far its result may lie from that of like"),
           timeout_parameter()},
      .tolerance = one_level,
      .tolerance_of = stated_tolerance,
      .cpu_tolerance_of = tolerance_of_like};
}

std::optional<Chain> Kernel::like(const Step& step) try {
  if (!step.has("like")) return std::nullopt;
  if (lower_case(step.text("like")) == "copy") return Chain();
  Chain chain = parse_chain(step.text("like"));
  const auto is_file = [](const Value& value) { return std::holds_alternative<File>(value); };
  for (const Step& built_in : chain) {
    if (built_in.operation().runs_code() || std::ranges::any_of(built_in.values(), is_file))
      throw Error("its steps must be built in, and can name no file");
  }
  return chain;
} catch (const Error& error) {
  throw Error(concat("like: ", error.what()));
}

}  // namespace warplight
