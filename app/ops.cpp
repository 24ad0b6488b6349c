#include "app/command.h"
#include "engine/reports/operation_report.h"
#include "engine/reports/report_files.h"

namespace warplight {

int ops_command(const OpsArguments& arguments) {
  if (arguments.markdown) {
    write_report("-", operations_markdown());
    return exit_done;
  }
  check_reports({{arguments.json, ReportKind::operations}}, {}, arguments.overwrite);
  const bool all = arguments.name.empty();
  const auto chosen =
      all ? std::span(operations()) : std::span(&operation_named(arguments.name), 1);
  if (arguments.json != "-")
    write_report("-", all ? operations_summary() : operation_page(chosen[0]));
  if (!arguments.json.empty()) write_report(arguments.json, operations_json(chosen));
  return exit_done;
}

}  // namespace warplight
