#include "engine/reports/measurements.h"

#include "engine/reports/csv.h"
#include "engine/reports/json.h"

namespace warplight {
namespace {

constexpr int format_version = 1;

bool is_whole(double number) {
  constexpr double largest = 1e15;
  return number == std::floor(number) && std::abs(number) < largest;
}

Json json_of(const Measurement& table) {
  Json rows = Json::array();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Json& cells = rows.emplace_back(Json::object());
    if (!table.channels.empty()) cells["channel"] = table.channels[row];
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const double number = table.at(row, column);
      cells[table.columns[column]] = is_whole(number) ? Json(std::llround(number)) : Json(number);
    }
  }
  return rows;
}

/// Empty if the table has no such column.
std::string cell_of(const Measurement& table, std::size_t row, std::string_view name) {
  const auto column = std::ranges::find(table.columns, name);
  if (column == table.columns.end()) return {};
  const double number = table.at(row, column - table.columns.begin());
  return is_whole(number) ? concat(std::llround(number)) : csv_cell(number);
}

}  // namespace

bool measures(const Chain& chain) {
  return std::ranges::any_of(
      chain, [](const Step& step) { return step.enabled && step.operation().measures(); });
}

std::vector<StepTable> tables_of(const Chain& chain, const std::vector<Finding>& findings) {
  std::vector<StepTable> tables;
  for (int step = 0; step < std::ssize(chain); ++step) {
    const auto found = std::ranges::find(findings, step, &Finding::step);
    if (found != findings.end() && found->table)
      tables.push_back({step, chain[step].operation().name, chain[step].text("as"), found->table});
  }
  return tables;
}

MeasurementSheet::MeasurementSheet(std::span<const Measured> samples) {
  for (const Measured& measured : samples) {
    has_frames_ |= measured.frame.has_value();
    for (const StepTable& step : measured.tables) {
      has_channels_ |= !step.table->channels.empty();
      std::ranges::copy_if(
          step.table->columns, std::back_inserter(columns_),
          [&](std::string_view name) { return std::ranges::count(columns_, name) == 0; });
    }
  }
}

std::string MeasurementSheet::heading() const {
  std::string text =
      concat(has_frames_ ? "frame" : "image", ",step,name", has_channels_ ? ",channel" : "");
  for (const std::string_view name : columns_) text += concat(",", name);
  return text + "\r\n";
}

std::string MeasurementSheet::rows(const Measured& measured) const {
  std::string text;
  for (const StepTable& step : measured.tables) {
    const Measurement& table = *step.table;
    const std::string start =
        concat(measured.frame ? concat(*measured.frame) : csv_cell(measured.image), ",",
               step.step + 1, ",", step.operation);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      text += concat(start, has_channels_ ? "," : "",
                     table.channels.empty() ? "" : table.channels[row]);
      for (const std::string_view name : columns_) text += concat(",", cell_of(table, row, name));
      text += "\r\n";
    }
  }
  return text;
}

std::string measurements_csv(std::span<const Measured> all) {
  const MeasurementSheet sheet(all);
  std::string text = sheet.heading();
  for (const Measured& measured : all) text += sheet.rows(measured);
  return csv_file(text);
}

std::string applied_json(const Applied& applied, std::span<const Measured> all) {
  Json json = {{"version", format_version},
               {"image", applied.image},
               {"output", applied.output.empty() ? Json() : Json(applied.output)},
               {"chain", applied.chain},
               {"backend", applied.backend},
               {"result",
                {{"width", applied.result.size.width},
                 {"height", applied.result.size.height},
                 {"format", to_text(applied.result.format)}}}};
  Json& list = json["measurements"] = Json::array();
  for (const Measured& measured : all) {
    for (const StepTable& step : measured.tables) {
      Json& entry = list.emplace_back(Json{{"step", step.step + 1}, {"name", step.operation}});
      if (!step.given_name.empty()) entry["as"] = step.given_name;
      if (measured.frame) entry["frame"] = *measured.frame;
      entry["rows"] = json_of(*step.table);
    }
  }
  return json_text(json);
}

}  // namespace warplight
