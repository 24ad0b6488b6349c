#include "engine/code/kernel_source.h"

#include <cxxabi.h>

#include <algorithm>
#include <set>

#include "engine/code/device_code.h"
#include "engine/code/diagnostics.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

/// NVRTC has no headers. What kernels use of these is built into it, or is in `stand_in`.
constexpr auto needless_headers = std::to_array<std::string_view>(
    {"cassert", "assert.h", "cmath", "math.h", "cstddef", "stddef.h", "cstdint", "stdint.h",
     "cstdio", "stdio.h", "cuda.h", "cuda_runtime.h", "cuda_runtime_api.h",
     "device_launch_parameters.h"});

constexpr std::string_view stand_in = R"(
typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long int64_t;
typedef unsigned char uint8_t; typedef unsigned short uint16_t; typedef unsigned uint32_t;
typedef unsigned long uint64_t; typedef unsigned long uintptr_t; typedef unsigned uint;
namespace std {
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
using ::uintptr_t, ::size_t, ::ptrdiff_t;
}
)";

/// The symbol of this one's instance spells out the entry's parameters, with every alias resolved.
constexpr std::string_view witness = "warplight_signature";

struct Declaration {
  std::string name;
  std::vector<std::string> parameters;
  bool takes_texture = false;
};

std::vector<Declaration> declarations_in(std::string_view text) {
  const Tokens tokens = tokens_of(text);
  std::vector<Declaration> found;
  for (auto at = tokens.begin();
       (at = std::find(at, tokens.end(), "__global__")) != tokens.end();) {
    // Attributes, such as __launch_bounds__, have brackets too.
    const auto is_name = [](std::string_view word, std::string_view next) {
      return next == "(" && is_identifier(word) && !word.starts_with("__");
    };
    at = std::adjacent_find(at, tokens.end(), is_name);
    if (at == tokens.end()) break;
    Declaration declaration{std::string(*at), {}};
    for (const TokenSpan part : comma_parts({at + 2, tokens.end()}, true)) {
      const auto end =
          std::ranges::find_if(part, [](auto word) { return word == "=" || word == "["; });
      const bool is_named = end - part.begin() > 1 && is_identifier(end[-1]);
      declaration.takes_texture |= contains(text_of(part), "cudaTextureObject_t") ||
                                   contains(text_of(part), "cudaSurfaceObject_t");
      declaration.parameters.emplace_back(is_named ? end[-1] : "");
    }
    // A definition follows its declarations, and names the parameters that it uses.
    const auto earlier = std::ranges::find(found, declaration.name, &Declaration::name);
    (earlier == found.end() ? found.emplace_back() : *earlier) = declaration;
  }
  return found;
}

/// Without its namespaces and its template's arguments.
std::string_view bare_name(std::string_view entry) {
  entry = trimmed(entry.substr(0, entry.find('<')));
  return entry.substr(entry.find_last_of(": ") + 1);
}

std::string chosen_entry(const CodeSource& source, const Step& step) {
  const std::vector<std::string> entries = entries_in(source);
  const std::string& file = source.parts.front().name;
  if (entries.empty()) throw Error(concat(file, " has no __global__ function"));
  if (!step.has("entry") && entries.size() == 1) return entries.front();
  const std::string entry = step.text("entry");
  const auto is_part_of_name = [](char c) {
    return contains(":<>, ", {&c, 1}) || is_identifier(concat('_', c));
  };
  if (std::ranges::count(entries, bare_name(entry)) > 0 &&
      std::ranges::all_of(entry, is_part_of_name))
    return entry;
  throw Error(concat(file, entry.empty() ? " has several kernels" : " has no kernel " + cite(entry),
                     "; give entry= with ", alternatives({entries.begin(), entries.end()})));
}

/// Host code, and the library that goes with it, need nvcc.
bool has_host_code(std::string_view text) {
  const Tokens tokens = tokens_of(text);
  const auto is_of_host = [](std::string_view word, std::string_view next) {
    const bool is_call = next == "(" && (word == "main" || word.starts_with("cuda"));
    const bool is_launch = word == "<" && next == "<" && next.end()[0] == '<';
    return is_call || is_launch || word.starts_with("cudaStream") || word.starts_with("cudaError");
  };
  const auto uses_library = [&](std::size_t i) {
    return tokens[i] == "std" && i + 3 < tokens.size() && !tokens[i + 3].ends_with("_t");
  };
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (is_of_host(tokens[i], tokens[i + 1]) || uses_library(i)) return true;
  }
  return false;
}

std::string with_defines(const std::string& text, Defines defines) {
  const Tokens tokens = tokens_of(text);
  for (const auto& [name, value] : defines) {
    if (std::ranges::count(tokens, name) == 0)
      throw Error(concat("its code does not use the macro ", name));
  }
  std::string lines;
  for (const auto& [name, value] : defines) lines += concat("#define ", name, ' ', value, '\n');
  return lines + with_directives_changed(text, [&](TokenSpan words, int /*line*/) {
           const bool is_set =
               words.size() > 1 && words[0] == "define" && defines.contains(std::string(words[1]));
           return is_set ? std::optional(std::string()) : std::nullopt;
         });
}

/// This does not evaluate `#if`, so a name that is given two different values is left out.
Variables constants_in(const std::string& text) {
  Variables constants;
  std::set<std::string_view> in_doubt;
  const auto add = [&](std::string_view name, TokenSpan value, bool is_real) {
    try {
      Number number = evaluate(value, constants);
      number.is_whole &= !is_real;
      const auto known = constants.emplace(name, number).first;
      if (known->second.value != number.value) in_doubt.insert(name);
      if (in_doubt.contains(name)) constants.erase(known);
    } catch (const Error&) {
      return;  // It stands for something else than a number.
    }
  };
  with_directives_changed(text, [&](TokenSpan words, int /*line*/) {
    if (words.size() > 2 && words[0] == "define") add(words[1], words.subspan(2), false);
    return std::nullopt;
  });
  const Tokens tokens = tokens_of(text);
  for (auto at = tokens.begin(); tokens.end() - at > 4; ++at) {
    if (*at == "constexpr" && at[3] == "=")
      add(at[2], {at + 4, std::find(at + 4, tokens.end(), ";")},
          at[1] == "float" || at[1] == "double");
  }
  return constants;
}

/// The `__constant__` variables that are given no value, and are so left for host code to fill.
std::vector<std::string> unfilled_constants_in(const std::string& text) {
  const Tokens tokens = tokens_of(text);
  std::vector<std::string> names;
  for (auto at = tokens.begin();
       (at = std::find(at, tokens.end(), "__constant__")) != tokens.end();) {
    const auto end = std::find(at, tokens.end(), ";");
    if (std::count(at, end, "=") + std::count(at, end, "{") == 0)
      names.emplace_back(std::find(at, end, "[")[-1]);
    at = end;
  }
  return names;
}

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name && symbol.starts_with("_Z") ? name.get() : symbol;
}

/// From the witness's name, which holds the likes of `void (*)(uchar4 const*, int)`.
std::vector<KernelParameter> parameters_in(const std::string& name) {
  constexpr std::string_view start = "(*)(";
  const Tokens tokens = tokens_of(std::string_view(name).substr(name.find(start) + start.size()));
  std::vector<KernelParameter> parameters;
  for (const TokenSpan part : comma_parts(tokens, true)) {
    Tokens words(part.begin(), part.end());
    const std::size_t stars = std::erase(words, "*");
    const bool is_const = std::erase(words, "const") > 0;
    std::erase(words, "volatile");
    parameters.push_back({"", std::string(text_of(part)), stars == 1, is_const,
                          stars > 1 ? std::nullopt : element_type(join(words, " "))});
  }
  return parameters;
}

}  // namespace

std::vector<std::string> entries_in(const CodeSource& source) {
  std::vector<std::string> names;
  for (const Declaration& declaration : declarations_in(source.body))
    names.push_back(declaration.name);
  return names;
}

int usual_capability() {
  constexpr int oldest = 75;
  return std::max(cuda_status().capability, oldest);
}

Defines parse_defines(std::string_view text) {
  Defines defines;
  Tokens words = tokens_of(text);
  std::erase(words, ",");
  for (auto at = words.begin(); at != words.end();) {
    const auto next = [&] { return at == words.end() ? std::string() : std::string(*at++); };
    const std::string name = next();
    std::string value = "1";
    if (at != words.end() && *at == "=") {
      ++at;
      value = next();
      if (value == "-") value += next();
    }
    const bool is_number =
        read_number(value.substr(0, value.find_last_not_of("fFuU") + 1)).has_value();
    if (!is_identifier(name) || !(is_number || is_identifier(value)))
      throw Error(concat("define=", cite(text),
                         " must give each macro a number or a name, as in \"TILE=16 RADIUS=6\""));
    defines[name] = value;
  }
  return defines;
}

KernelSource::KernelSource(const CodeSource& source, const Step& step)
    : text_{.text = with_defines(source.body, parse_defines(step.text("define"))),
            .entry = chosen_entry(source, step)},
      constants_(constants_in(text_.text)) {
  const std::vector<Declaration> declarations = declarations_in(source.body);
  const Declaration& declared =
      *std::ranges::find(declarations, bare_name(entry()), &Declaration::name);
  if (declared.takes_texture)
    throw Error(concat(entry(), " takes a texture or a surface, and can be given only pointers"));
  parameter_names_ = declared.parameters;
  bool needs_nvcc = has_host_code(text_.text);
  const std::string without_headers =
      with_directives_changed(text_.text, [&](TokenSpan words, int /*line*/) {
        if (words[0] != "include") return std::optional<std::string>();
        const std::string_view name = text_of(words.subspan(1));
        needs_nvcc |= name.empty() ||
                      std::ranges::count(needless_headers, name.substr(1, name.size() - 2)) == 0;
        return std::optional(std::string());
      });
  text_.compiler = needs_nvcc ? DeviceSource::Compiler::nvcc : DeviceSource::Compiler::nvrtc;
  text_.text = concat(needs_nvcc ? text_.text : concat(stand_in, without_headers),
                      "#line 1 \"entry\"\ntemplate <class> __global__ void ", witness, "() {} ",
                      "template __global__ void ", witness, "<decltype(&", entry(), ")>();\n");
}

DeviceCode KernelSource::device_code(int capability) const try {
  return compile_for_device(text_, capability);
} catch (const CompileError& error) {
  if (!contains(error.what(), "entry:1: cannot determine which instance")) throw;
  throw Error(concat(entry(), " is a template, or is overloaded; name one instance, as in entry=\"",
                     entry(), "<float, 3>\""));
}

CompiledKernel KernelSource::compile(int capability) const {
  const DeviceCode code = device_code(capability);
  const auto without_blanks = [](const std::string& text) { return join(split(text, ' '), ""); };
  CompiledKernel compiled;
  std::vector<std::string> alike;
  std::vector<std::string> same;
  for (const std::string& symbol : symbols_in(code)) {
    std::string name = demangled(symbol);
    if (contains(name, witness)) compiled.parameters = parameters_in(name);
    name = name.substr(0, name.rfind('('));
    if (bare_name(name) != bare_name(entry())) continue;
    alike.push_back(symbol);
    if (without_blanks(name).ends_with(without_blanks(entry()))) same.push_back(symbol);
  }
  if (alike.size() != 1 && same.size() != 1)
    throw Error(concat("several kernels could be ", entry(),
                       "; spell its namespace and its template's arguments in full"));
  const std::string symbol = (alike.size() == 1 ? alike : same).front();
  compiled.binary = std::make_shared<const KernelBinary>(binary_of(code, symbol));
  const Tokens used = tokens_of(ptx_of(code, symbol));
  for (const std::string& name : unfilled_constants_in(text_.text)) {
    if (std::ranges::count(used, name) > 0)
      throw Error(
          concat(entry(), " reads __constant__ ", name,
                 ", which no host code will fill; give it "
                 "its values in the file, or take it as a pointer and give a list in args"));
  }
  if (parameter_names_.size() == compiled.parameters.size()) {
    for (std::size_t i = 0; i < parameter_names_.size(); ++i)
      compiled.parameters[i].name = parameter_names_[i];
  }
  return compiled;
}

}  // namespace warplight
