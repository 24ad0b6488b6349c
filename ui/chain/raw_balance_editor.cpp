#include "ui/chain/raw_balance_editor.h"

#include <QVBoxLayout>

#include "engine/editing/adjustments.h"
#include "engine/editing/raw_balance.h"
#include "ui/chain/number_editor.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

RawBalanceEditor::RawBalanceEditor(Document& document) : document_(document) {
  static const Parameter kelvin{
      .name = "Kelvin",
      .help = "The colour of the light. To the right, the picture is warmer",
      .initial = "5500",
      .range = {least_kelvin, most_kelvin},
      .usual = {2000, 12000}};
  static const Parameter tint{.name = "RAW tint",
                              .help = "Greener or more magenta",
                              .initial = "0",
                              .range = {-most_tint, most_tint},
                              .usual = {-100, 100}};
  make_column(this, {})->setSpacing(3);
  const auto ramp_of = [](std::string_view parameter) {
    return std::ranges::find(adjustments(), parameter, &Adjustment::parameter)->ramp;
  };
  add_slider(kelvin, &Illuminant::kelvin, ramp_of("temperature"));
  add_slider(tint, &Illuminant::tint, ramp_of("tint"));
}

void RawBalanceEditor::add_slider(const Parameter& parameter, double Illuminant::*part,
                                  const std::vector<std::uint32_t>& ramp) {
  auto* editor = new NumberEditor(parameter, NumberEditor::Lines::one);
  editor->setToolTip(to_qt(concat(parameter.help, "\nA double-click sets it as shot")));
  editor->slider().set_ramp(ramp);
  layout()->addWidget(editor);
  editors_.emplace_back(part, editor);
  connect(editor, &NumberEditor::edited, this, [this, part, &parameter](const Value& value) {
    if (!applies()) return;
    const Sensor& sensor = *colour_sensor_of(document_.image());
    Illuminant light = illuminant_in(document_.chain(), sensor);
    light.*part = std::round(std::get<double>(value));
    document_.change([&] { return with_illuminant(document_.chain(), light, sensor); },
                     to_qt(concat(parameter.name, " ", light.*part)), to_qt(parameter.name));
  });
}

bool RawBalanceEditor::applies() const { return colour_sensor_of(document_.image()) != nullptr; }

void RawBalanceEditor::show_chain() {
  if (!applies()) return;
  const Sensor& sensor = *colour_sensor_of(document_.image());
  const Illuminant shot = illuminant_as_shot(sensor);
  const Illuminant light = illuminant_in(document_.chain(), sensor);
  for (const auto& [part, editor] : editors_) {
    editor->set_neutral(shot.*part);
    editor->show_value(light.*part);
  }
}

}  // namespace warplight
