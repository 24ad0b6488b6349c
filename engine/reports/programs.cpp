#include "engine/reports/programs.h"

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
#include "engine/code/trust.h"
#include "engine/files/chain_file.h"
#include "engine/reports/measurements.h"

namespace warplight {
namespace {

Chain trusted_chain(const Errand& errand) {
  const Chain& chain = errand.chain;
  for (std::size_t index = 0; index < chain.size(); ++index) {
    blaming_step(chain, index, [&] {
      if (has_untrusted_code(chain[index]))
        throw Error("its code is not trusted, and a command or a program would run it unasked");
    });
  }
  return with_absolute_paths(chain);
}

std::string shell_word(std::string_view text) {
  return concat('\'', join(split(text, '\''), "'\\''"), '\'');
}

/// Python and C++ read these escapes alike.
std::string literal(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : text) {
    if (byte == '"' || byte == '\\' || byte < ' ') escaped += '\\';
    escaped += byte == '\n' ? "n"
               : byte < ' ' ? concat("0", byte / 8, byte % 8)
                            : std::string(1, static_cast<char>(byte));
  }
  return concat('"', escaped, '"');
}

/// A literal for each line.
std::string chain_literals(const Errand& errand, std::string_view indent) {
  const std::string text = chain_lines(trusted_chain(errand));
  std::string literals;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    literals += concat('\n', indent, literal(line));
    rest.remove_prefix(line.size());
  }
  return literals.empty() ? concat('\n', indent, "\"\"") : literals;
}

/// Such a chain needs more of its file than an array holds.
bool needs_file(const Chain& chain) {
  return std::ranges::any_of(chain, [](const Step& step) {
    return step.operation().develops() || step.operation().name == "lens";
  });
}

}  // namespace

std::string as_command_line(const Errand& errand) {
  return concat("warplight apply ", shell_word(errand.image), " --chain ",
                shell_word(chain_line(trusted_chain(errand))), " -o ", shell_word(errand.output));
}

std::string as_python(const Errand& errand) {
  const char* arguments = reads_previous(errand.chain) ? "(image, previous=image)" : "(image)";
  const std::string run =
      needs_file(errand.chain)
          ? concat("result = wl.read(", literal(errand.image), ", chain)")
          : concat("image = wl.read(", literal(errand.image), ")  # or any array of your own\n",
                   measures(errand.chain)
                       ? concat("result, tables = chain.measure", arguments, "\nprint(tables)")
                       : concat("result = chain", arguments));
  return concat("import warplight as wl\n\nchain = wl.Chain(", chain_literals(errand, "    "),
                "\n)\n", run, "\nwl.write(", literal(errand.output), ", result)\n");
}

std::string as_cpp(const Errand& errand) {
  const std::string run =
      needs_file(errand.chain)
          ? concat("  const wl::Image result = wl::read(", literal(errand.image), ", chain);\n")
          : concat("  const wl::Image image = wl::read(", literal(errand.image),
                   ");\n  wl::Options options;\n",
                   reads_previous(errand.chain) ? "  options.images[\"previous\"] = image.view();\n"
                                                : "",
                   R"(  const wl::Image result(chain.result_shape(image.view().shape, options));
  for (const wl::Table& table : chain.run(image.view(), result.view(), options))
    std::cout << table.operation << ": " << table.cells.size() / table.columns.size() << " rows\n";
)");
  return concat(
      R"(// c++ -std=c++17 main.cpp -lwarplight
#include <warplight/warplight.h>

#include <iostream>

int main() try {
  const wl::Chain chain()",
      chain_literals(errand, "      "), ");\n", run, "  wl::write(", literal(errand.output),
      R"(, result.view());
} catch (const wl::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
)");
}

}  // namespace warplight
