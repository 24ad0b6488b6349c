#include "engine/code/kernel_arguments.h"

#include <algorithm>
#include <span>

namespace warplight {
namespace {

constexpr std::array<std::string_view, 5> input_words = {"input", "source", "src", "in", "i"};
constexpr std::array<std::string_view, 7> output_words = {"output", "destination", "result", "dest",
                                                          "dst",    "out",         "o"};

/// In lower case and without underscores, so that `d_out` is "out" and `imgWidth` is "imgwidth".
std::string plain_name(const std::string& name) {
  return join(split(lower_case(name.substr(name.starts_with("d_") ? 2 : 0)), '_'), "");
}

/// Takes one of the words off the start or the end of the name, if it has one.
bool strip(std::string& name, std::span<const std::string_view> words) {
  for (const std::string_view word : words) {
    if (word.size() == 1 && name != word && name != concat(word, "data")) continue;
    const bool is_first = name.starts_with(word);
    if (!is_first && !name.ends_with(word)) continue;
    name = name.substr(is_first ? word.size() : 0, name.size() - word.size());
    return true;
  }
  return false;
}

/// Empty if it is in doubt. A stride may count bytes or elements, and a size pixels or samples, so
/// those are guessed only where both are the same.
std::string guessed_number(const KernelParameter& parameter, const ElementType& element) {
  static const std::map<std::string_view, std::string_view> meanings = {
      {"width", "width"},       {"w", "width"},           {"cols", "width"},
      {"columns", "width"},     {"nx", "width"},          {"height", "height"},
      {"h", "height"},          {"rows", "height"},       {"ny", "height"},
      {"pitch", "pitch"},       {"pitchbytes", "pitch"},  {"pixels", "pixels"},
      {"npixels", "pixels"},    {"pixelcount", "pixels"}, {"channels", "channels"},
      {"nchannels", "channels"}};
  if (!parameter.element || parameter.element->kind == ElementType::Kind::real) return {};
  std::string name = plain_name(parameter.name);
  const std::string side = strip(name, output_words) ? "out_" : "";
  strip(name, input_words);
  strip(name, std::array<std::string_view, 3>{"image", "img", "num"});
  if ((name == "stride" || name == "step") && element.bytes() == 1) name = "pitch";
  if ((name == "n" || name == "count") && element.lanes > 1) name = "pixels";
  return meanings.contains(name) ? concat(side, meanings.at(name)) : "";
}

std::string guessed_pointer(const KernelParameter& parameter,
                            const std::vector<KernelParameter>& all) {
  const auto is_written = [](const KernelParameter& one) {
    return one.is_pointer && !one.is_const;
  };
  const auto pointers = std::ranges::count_if(all, &KernelParameter::is_pointer);
  if (pointers == 1 && !parameter.is_const) return "inout";
  if (pointers == 2 && std::ranges::count_if(all, is_written) == 1)
    return parameter.is_const ? "in" : "out";
  std::string name = plain_name(parameter.name);
  const bool is_output = strip(name, output_words);
  if (!is_output && !strip(name, input_words)) return {};
  strip(name, std::array<std::string_view, 5>{"image", "img", "data", "ptr", "p"});
  return !name.empty() ? "" : is_output ? "out" : "in";
}

std::vector<std::string> guessed_arguments(const std::vector<KernelParameter>& parameters) {
  const auto first = std::ranges::find_if(parameters, &KernelParameter::is_pointer);
  const ElementType unknown{.lane_bytes = 0};
  const ElementType element =
      first == parameters.end() ? unknown : first->element.value_or(unknown);
  std::vector<std::string> arguments;
  std::string doubt;
  std::string_view choices;
  for (const KernelParameter& parameter : parameters) {
    std::string& argument =
        arguments.emplace_back(parameter.is_pointer ? guessed_pointer(parameter, parameters)
                                                    : guessed_number(parameter, element));
    if (!argument.empty()) continue;
    argument.push_back('?');
    if (!doubt.empty()) continue;
    doubt = trimmed(concat(parameter.type, ' ', parameter.name));
    choices = parameter.is_pointer
                  ? "out, a list such as [1, 2, 1], or in, of which there can be only one"
                  : "a number, or arithmetic on width, height, pixels, channels, pitch in bytes "
                    "and stride in elements";
  }
  if (doubt.empty()) return arguments;
  throw Error(concat("what to give its parameter ", cite(doubt), " cannot be guessed; give args=\"",
                     join(arguments, ", "),
                     "\" with a value in place of each question mark. The first takes ", choices));
}

}  // namespace

std::vector<std::string> arguments_of(const Step& step,
                                      const std::vector<KernelParameter>& parameters) {
  std::vector<std::string> arguments;
  const std::string text = step.text("args");
  const Tokens tokens = tokens_of(text);
  for (const TokenSpan part : comma_parts(tokens)) arguments.emplace_back(text_of(part));
  if (!step.has("args")) arguments = guessed_arguments(parameters);
  if (arguments.size() != parameters.size()) {
    std::vector<std::string> declared;
    for (const KernelParameter& one : parameters)
      declared.emplace_back(trimmed(concat(one.type, ' ', one.name)));
    throw Error(concat("args has ", counted(std::ssize(arguments), "value"),
                       ", and the kernel takes ", parameters.size(), ": ", join(declared, ", ")));
  }
  const auto count = [&](std::string_view word) { return std::ranges::count(arguments, word); };
  if (count("out") + count("inout") != 1 || count("in") + count("inout") > 1)
    throw Error(
        "args must have out and at most one in, or else inout for a kernel that works in place");
  return arguments;
}

KernelArgument encoded_argument(const std::string& argument, const KernelParameter& parameter,
                                const Variables& variables) try {
  using Kind = KernelArgument::Kind;
  const bool is_list = argument.starts_with('[');
  const bool is_image = argument == "in" || argument == "out" || argument == "inout";
  if (parameter.is_pointer && is_image) return {argument == "in" ? Kind::input : Kind::output};
  if (!parameter.element) throw Error("only numbers and CUDA's vectors of them can be given");
  if (parameter.is_pointer && !is_list)
    throw Error("a pointer takes in, out, inout or a list such as [1, 2, 1]");
  if (is_image) throw Error(concat(argument, " is an image, which needs a pointer"));
  const Tokens tokens = tokens_of(argument);
  std::string bytes;
  for (const TokenSpan part : comma_parts(TokenSpan(tokens).subspan(is_list ? 1 : 0)))
    bytes += parameter.element->encoded(evaluate(part, variables).value);
  if (parameter.is_pointer) return {Kind::array, bytes};
  if (std::ssize(bytes) != parameter.element->bytes())
    throw Error(concat("it takes ", counted(parameter.element->lanes, "number"),
                       parameter.element->lanes > 1 ? " in square brackets" : ""));
  return {Kind::value, bytes};
} catch (const Error& error) {
  throw Error(concat("args, for ", trimmed(concat(parameter.type, ' ', parameter.name)), ": ",
                     error.what()));
}

}  // namespace warplight
