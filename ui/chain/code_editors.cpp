#include "ui/chain/code_editors.h"

#include <QBoxLayout>
#include <QPushButton>
#include <list>

#include "engine/code/sliders.h"
#include "ui/chain/number_editor.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

class CodeButton final : public ParameterEditor {
 public:
  CodeButton() {
    auto* button = new QPushButton("Edit the code…");
    make_column(this, {button});
    connect(button, &QPushButton::clicked, this, &ParameterEditor::code_wanted);
  }

  void show_value(const Value& /*value*/) override {}
};

class DeclaredSliders final : public ParameterEditor {
 public:
  DeclaredSliders() : column_(make_column(this, {})) {}

  void show_value(const Value& /*value*/) override {}

  void show_step(const Step& step) override {
    values_ = slider_values(step);
    try {
      declare(sliders_in(read_source(step)));
    } catch (const Error&) {
      return;  // They stay while the code is being put right.
    }
    for (const Row& row : rows_) row.editor->show_value(row.slider.value_in(step));
  }

 private:
  /// An editor refers to its parameter, and that to these texts.
  struct Row {
    Slider slider;
    std::string start;
    Parameter parameter = {};
    std::unique_ptr<NumberEditor> editor = {};
  };

  void declare(const std::vector<Slider>& sliders) {
    if (std::ranges::equal(rows_, sliders, {}, &Row::slider)) return;
    // A box that loses the focus as it goes reports its text.
    for (const Row& row : rows_) row.editor->blockSignals(true);
    rows_.clear();
    for (const Slider& slider : sliders) {
      Row& row = rows_.emplace_back(Row{slider, number_text(slider.start)});
      row.parameter = {
          .name = row.slider.name, .help = {}, .initial = row.start, .range = slider.range};
      row.editor = std::make_unique<NumberEditor>(row.parameter);
      row.editor->setObjectName(to_qt(slider.name));
      column_->addWidget(row.editor.get());
      connect(row.editor.get(), &ParameterEditor::edited, this,
              [this, name = lower_case(slider.name)](const Value& value) {
                SliderValues values = values_;
                values[name] = std::get<double>(value);
                emit edited(values);
              });
    }
  }

  QVBoxLayout* column_;
  std::list<Row> rows_;
  SliderValues values_;
};

}  // namespace

ParameterEditor* make_code_button() { return new CodeButton; }

ParameterEditor* make_declared_sliders() { return new DeclaredSliders; }

}  // namespace warplight
