#include "engine/code/kernel_setup.h"

#include <numeric>
#include <regex>

#include "core/plan/lowering.h"
#include "engine/code/kernel_arguments.h"

namespace warplight {
namespace {

using Order = BufferLayout::Order;

/// The choices of `layout`, after `auto`.
enum class Layout { automatic, gray, rgb, rgba, bgr, bgra, planar };

void add_variables(Variables& variables, const std::string& prefix, const BufferLayout& layout,
                   int element_bytes) {
  const auto add = [&](const char* name, auto value) {
    variables[prefix + name] = {static_cast<double>(value)};
  };
  add("width", layout.size.width);
  add("height", layout.size.height);
  add("pixels", layout.size.area());
  add("channels", layout.channels);
  add("pitch", layout.pitch);
  add("stride", layout.pitch / element_bytes);
}

}  // namespace

void conform(Lowering& stages, Format format) {
  if (format.depth > stages.format().depth) stages.convert(format.depth);
  format.colour ? stages.need_colour() : stages.need_gray();
  if (!format.alpha) stages.drop_alpha();
  stages.convert(format.depth);
}

KernelSetup::KernelSetup(Step step, CompiledKernel kernel, Variables constants, Format picture)
    : step_(std::move(step)),
      kernel_(std::move(kernel)),
      constants_(std::move(constants)),
      like_(Kernel::like(step_)),
      arguments_(arguments_of(step_, kernel_.parameters)) {
  step_.code.reset();
  if (!step_.has("threads") && !step_.has("grid"))
    step_.set("threads", std::string(kernel_.binary->uses_block_rows ? "out_width, out_height"
                                                                     : "out_pixels"));
  const KernelParameter* both = pointer_to("inout");
  const KernelParameter* in = both != nullptr ? both : pointer_to("in");
  input_ = side_of("", in, {.channels = picture.channels(), .depth = picture.depth});
  assumes_layout_ = step_.choice<Layout>("layout") == Layout::automatic &&
                    input_.element_bytes <= sample_bytes(input_.depth);
  input_format_ = picture.at_depth(input_.depth);
  input_format_.colour = input_.channels > 1;
  input_format_.alpha &= input_.channels == 4;

  Side usual = input_;
  const KernelParameter* out = pointer_to("out");
  if (like_) {
    // Any size will do that its steps can take, and a crop needs a large one.
    const Format like = plan_chain(*like_, {{20'000, 20'000}, input_format_}).output().format;
    if (like.colour != input_format_.colour)
      usual = {.channels = like.colour ? 3 : 1, .depth = like.depth};
  } else if (!assumes_layout_ && out != nullptr && in != nullptr && out->element && in->element &&
             out->element->lanes < in->element->lanes) {
    usual = {.channels = 1, .depth = input_.depth};
  }
  output_ = out == nullptr ? input_ : side_of("out-", out, usual);
}

const KernelParameter* KernelSetup::pointer_to(std::string_view image) const {
  const auto found = std::ranges::find(arguments_, image);
  return found == arguments_.end() ? nullptr : &kernel_.parameters.at(found - arguments_.begin());
}

KernelSetup::Side KernelSetup::side_of(std::string_view prefix, const KernelParameter* pointer,
                                       Side usual) const {
  Side side = usual;
  side.element_bytes = 1;
  if (pointer != nullptr && pointer->element) {
    const ElementType& element = *pointer->element;
    const bool is_float = element.kind == ElementType::Kind::real;
    side.element_bytes = element.bytes();
    // Wider integers hold 8-bit samples, four to a word.
    side.depth = is_float ? Depth::f32 : element.lane_bytes == 2 ? Depth::u16 : Depth::u8;
    if (element.lanes > 2) side.channels = element.lanes;
    if (!is_float && element.lane_bytes > 2) side.channels = 4;
    if (side.channels != usual.channels) side.order = Order::rgb;
    if (is_float && element.lane_bytes > 4)
      throw Error("an image cannot be of doubles; its samples are 8-bit, 16-bit or float");
  }
  if (const int type = step_.choice<int>(concat(prefix, "type")); type > 0)
    side.depth = static_cast<Depth>(type - 1);
  const auto layout = step_.choice<Layout>(concat(prefix, "layout"));
  if (layout == Layout::automatic) return side;
  side.order = layout == Layout::planar ? Order::planar
               : layout >= Layout::bgr  ? Order::bgr
                                        : Order::rgb;
  side.channels = layout == Layout::gray                             ? 1
                  : layout == Layout::rgba || layout == Layout::bgra ? 4
                                                                     : 3;
  return side;
}

Format KernelSetup::output_format(Format like) const {
  like.depth = output_.depth;
  like.colour = output_.channels > 1;
  like.alpha &= output_.channels == 4;
  return like;
}

Shape KernelSetup::output_shape(Size input) const {
  return like_ ? like_plan(input).output() : Shape{input, output_format(input_format_)};
}

Size KernelSetup::fitting_size(Size size) const {
  if (!step_.has("multiple")) return size;
  const Extent multiple = extent_of("multiple", constants_);
  return {round_up(size.width, static_cast<int>(multiple[0])),
          round_up(size.height, static_cast<int>(multiple[1]))};
}

Plan KernelSetup::like_plan(Size input) const try {
  const Plan plan = plan_chain(*like_, {input, input_format_});
  Graph graph(plan);
  Lowering stages(graph, {plan.key(), plan.output()}, {.name = "like"});
  conform(stages, output_format(plan.output().format));
  return graph.plan(stages.node(), Fusion::on);
} catch (const Error& error) {
  throw Error(concat("like: ", error.what()));
}

BufferLayout KernelSetup::layout_of(const Side& side, Size size) const {
  constexpr int usual_alignment = 256;
  const auto has_pitch = [](const std::string& text) {
    return contains(text, "pitch") || contains(text, "stride");
  };
  const int alignment = step_.has("pitch") ? step_.integer("pitch")
                        : std::ranges::any_of(arguments_, has_pitch)
                            ? std::lcm(usual_alignment, side.element_bytes)
                            : 1;
  BufferLayout layout{size, side.depth, side.channels, side.order};
  layout.pitch = round_up<std::size_t>(size.width * layout.pixel_step(),
                                       std::lcm(alignment, sample_bytes(side.depth)));
  return layout;
}

Extent KernelSetup::extent_of(std::string_view parameter, const Variables& variables) const try {
  std::string text = step_.text(parameter);
  static const std::regex times(R"((\d) ?(?:x|X|×) ?(?=\d))");
  text = std::regex_replace(text, times, "$1,");
  const Tokens tokens = tokens_of(text);
  const std::vector<TokenSpan> parts = comma_parts(tokens);
  Extent extent = {1, 1, 1};
  if (parts.size() > extent.size()) throw Error("it has more than three sides");
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const double side = std::ceil(evaluate(parts[i], variables).value);
    if (side < 1 || side > std::numeric_limits<int>::max())
      throw Error(concat("a side comes to ", side));
    extent.at(i) = static_cast<unsigned>(side);
  }
  return extent;
} catch (const Error& error) {
  throw Error(concat(parameter, "=", cite(step_.text(parameter)), ": ", error.what()));
}

Extent KernelSetup::block() const {
  constexpr double most_threads = 1024;
  if (!step_.has("block"))
    return kernel_.binary->uses_block_rows ? Extent{32, 8, 1} : Extent{256, 1, 1};
  const Extent block = extent_of("block", constants_);
  if (1. * block[0] * block[1] * block[2] > most_threads)
    throw Error(concat("block=", step_.text("block"), " has more than ", most_threads, " threads"));
  return block;
}

KernelCall KernelSetup::call(Size input) const {
  const Size output = output_shape(input).size;
  const KernelBuffers buffers{layout_of(input_, input), layout_of(output_, output),
                              pointer_to("inout") != nullptr};
  if (buffers.in_place && output != input)
    throw Error("it works in place, so like cannot change the size");
  KernelCall call{.binary = kernel_.binary, .block = block(), .buffers = buffers};
  Variables variables = constants_;
  add_variables(variables, "", buffers.input, input_.element_bytes);
  add_variables(variables, "out_", buffers.output, output_.element_bytes);
  for (std::size_t i = 0; i < call.block.size(); ++i)
    variables[concat("block.", "xyz"[i])] =
        variables[concat("blockDim.", "xyz"[i])] = {1. * call.block.at(i)};

  call.grid = extent_of(step_.has("grid") ? "grid" : "threads", variables);
  if (!step_.has("grid")) {
    for (std::size_t i = 0; i < call.grid.size(); ++i)
      call.grid.at(i) = divide_up(std::size_t{call.grid.at(i)}, std::size_t{call.block.at(i)});
  }
  if (constexpr unsigned most = 65535; call.grid[1] > most || call.grid[2] > most)
    throw Error(concat("its grid would be ", std::max(call.grid[1], call.grid[2]),
                       " blocks deep, and CUDA's limit is ", most));
  if (step_.has("shared") && step_.text("shared") != "0")
    call.shared_bytes = extent_of("shared", variables)[0];
  for (std::size_t i = 0; i < arguments_.size(); ++i)
    call.arguments.push_back(encoded_argument(arguments_[i], kernel_.parameters[i], variables));
  return call;
}

std::string KernelSetup::text() const {
  const auto side_text = [](std::string_view prefix, const Side& side) {
    constexpr std::array<std::string_view, 3> types = {"8", "16", "float"};
    const std::string layout =
        side.channels == 1 ? "gray"
        : side.order == Order::planar
            ? "planar"
            : concat(side.order == Order::bgr ? "bgr" : "rgb", side.channels == 4 ? "a" : "");
    return concat(' ', prefix, "layout=", layout, ' ', prefix,
                  "type=", types.at(static_cast<std::size_t>(side.depth)));
  };
  const Extent sides = block();
  const char* launch = step_.has("grid") ? "grid" : "threads";
  return concat("args=\"", join(arguments_, ", "), "\" block=", sides[0], 'x', sides[1],
                sides[2] > 1 ? concat('x', sides[2]) : "", ' ', launch, "=\"", step_.text(launch),
                '"', side_text("", input_), side_text("out-", output_));
}

}  // namespace warplight
