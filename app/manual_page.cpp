#include "app/manual_page.h"

#include "core/text.h"

namespace warplight {
namespace {

/// A line of plain text, whatever it starts with.
std::string roff(std::string_view text) {
  std::string line = R"(\&)";
  for (const char letter : text)
    line += letter == '-' ? R"(\-)" : letter == '\\' ? R"(\e)" : std::string(1, letter);
  return line + '\n';
}

std::string unfilled(std::string_view text) {
  std::string lines = ".PP\n.nf\n";
  for (const std::string_view line : split(text, '\n')) lines += roff(line);
  return lines + ".fi\n";
}

std::string usage_of(const CLI::App& command) {
  std::string usage =
      command.get_parent() == nullptr ? command.get_name() : "warplight " + command.get_name();
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_positional()) continue;
    const std::string name =
        option->get_name() + (option->get_items_expected_max() > 1 ? "..." : "");
    usage += option->get_required() ? " " + name : concat(" [", name, "]");
  }
  return usage + " [options]";
}

std::string section_of(const CLI::App& command) {
  std::string section = ".SS " + roff(usage_of(command));
  if (command.get_parent() != nullptr) section += roff(command.get_description() + ".");
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    const bool takes_value = !option->get_positional() && option->get_type_size() > 0;
    section += ".TP\n.B " + roff(concat(option->get_name(false, true),
                                        takes_value ? " " + option->get_type_name() : ""));
    section += roff(option->get_description());
  }
  return command.get_footer().empty() ? section : section + unfilled(command.get_footer());
}

}  // namespace

std::string manual_page(const CLI::App& app) {
  std::vector<const CLI::App*> commands = app.get_subcommands({});
  commands.insert(commands.begin(), &app);
  std::string usages;
  std::string sections;
  for (const CLI::App* command : commands) {
    usages += roff(usage_of(*command));
    sections += section_of(*command);
  }
  return concat(R"(.TH WARPLIGHT 1 "" "Warplight )" WARPLIGHT_VERSION R"("
.SH NAME
warplight \- edit images on the GPU, and see what every edit costs
.SH SYNOPSIS
.nf
)",
                usages, ".fi\n.SH DESCRIPTION\n", roff(app.get_description()), ".SH COMMANDS\n",
                sections, R"(.SH EXIT STATUS
0 when done; 1 when a comparison, a check, a baseline or some files of a batch failed; 2 for bad
usage, bad input, code that is not trusted or a failed write; 3 when the backend is missing, fails
or is out of memory.
.SH SEE ALSO
The manual, which starts at \fIshare/doc/warplight/README.md\fR under the prefix of the installation.
)");
}

}  // namespace warplight
