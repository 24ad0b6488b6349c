#include "ui/code/code_pane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>

#include "engine/editing/rearranging.h"
#include "engine/files/file_bytes.h"
#include "ui/code/code_editor.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// What the step holds, or its file. It is there even if a header cannot be read.
std::string own_text_of(const Step& step) try {
  if (step.has("file")) return source_text_in(step.text("file"));
  return step.operation().find_parameter("pixel") ? step.text("pixel") : "";
} catch (const Error&) {
  return {};
}

std::string with_headers(const CodeSource& source) {
  std::string text = source.parts.front().text;
  for (std::size_t i = 1; i < source.parts.size(); ++i)
    text +=
        concat("\n\n// It includes ", source.parts[i].path.string(), ":\n\n", source.parts[i].text);
  return text;
}

}  // namespace

CodePane::CodePane(Document& document, CodeWatcher& watcher)
    : document_(document),
      watcher_(watcher),
      steps_(new QComboBox),
      note_(make_paragraph("muted")),
      question_(make_question()),
      offers_(make_offers()),
      editor_(new CodeEditor) {
  constexpr int pause_ms = 250;
  steps_->setAccessibleName("The step whose code is shown");
  steps_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QVBoxLayout* column = make_column(this, {steps_, question_, editor_, note_, offers_});
  column->setContentsMargins(8, 8, 8, 8);
  column->setStretchFactor(editor_, 1);
  setMinimumWidth(320);
  setFocusProxy(editor_);
  editor_->installEventFilter(this);
  pause_.setSingleShot(true);
  pause_.setInterval(pause_ms);
  connect(&pause_, &QTimer::timeout, this, &CodePane::take_text);
  connect(editor_, &CodeEditor::textChanged, &pause_, qOverload<>(&QTimer::start));
  connect(steps_, &QComboBox::activated, this, [this] { choose(steps_->currentData().toInt()); });
  connect(&document, &Document::leaving, this, &CodePane::take_text);
  connect(&document, &Document::image_replaced, this, [this] {
    if (std::exchange(image_, document_.source()) == image_) return;
    unsaved_.clear();
    document_.set_unsaved_code(false);
  });
  connect(&document, &Document::edited, this, &CodePane::follow_document);
  connect(&watcher, &CodeWatcher::changed, this, &CodePane::follow_document);
  follow_document();
}

QWidget* CodePane::make_question() {
  auto* question = new QWidget;
  auto* allow = new QPushButton("Trust and run this code");
  make_column(
      question,
      {make_paragraph("warning",
                      "This code has not run. It can do anything that a program of yours can, so "
                      "read it first. If you trust it, what is saved to its file also runs, while "
                      "this image is open."),
       allow});
  connect(allow, &QPushButton::clicked, this,
          [this] { watcher_.allow(Step(document_.chain().at(*step_))); });
  return question;
}

QWidget* CodePane::make_offers() {
  auto* offers = new QWidget;
  auto* function = new QPushButton("Write a pixel function");
  auto* kernel = new QPushButton("Open a CUDA file…");
  make_column(offers, {function, kernel})->addStretch();
  connect(function, &QPushButton::clicked, this, [this] {
    document_.add_step(operation_named("code"));
    editor_->setFocus();
  });
  connect(kernel, &QPushButton::clicked, this, &CodePane::open_kernel);
  return offers;
}

void CodePane::open_kernel() {
  const QString path = QFileDialog::getOpenFileName(window(), "Open a CUDA file", {},
                                                    "CUDA files (*.cu *.cuh);;All files (*)");
  if (path.isEmpty()) return;
  Chain chain = with_step_added(document_.chain(), operation_named("kernel"));
  chain.back().set("file", File{path.toStdString()});
  document_.change([&] { return chain; }, "Add kernel");
}

bool CodePane::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::FocusOut) take_text();
  return false;
}

void CodePane::choose(int step) {
  take_text();
  step_ = step;
  follow_document();
  emit step_chosen();
}

void CodePane::list_steps() {
  const Chain& chain = document_.chain();
  const int known = steps_->count();
  steps_->clear();
  for (int index = 0; index < std::ssize(chain); ++index) {
    const Step& step = chain[index];
    if (!step.operation().runs_code()) continue;
    const QString file = QFileInfo(to_qt(step.text("file"))).fileName();
    steps_->addItem(to_qt(concat("Step ", index + 1, ": ", step.operation().name, "  ")) + file,
                    index);
  }
  // A step that has just been added is the one to show.
  const int row = steps_->count() > known ? -1 : steps_->findData(step_.value_or(-1));
  steps_->setCurrentIndex(row < 0 ? steps_->count() - 1 : row);
  step_ = steps_->count() > 0 ? std::optional(steps_->currentData().toInt()) : std::nullopt;
}

void CodePane::follow_document() {
  list_steps();
  steps_->setVisible(step_.has_value());
  editor_->setVisible(step_.has_value());
  offers_->setVisible(!step_);
  if (step_) return show_code();
  question_->hide();
  shown_place_.clear();
  pause_.stop();
  note_->setText(
      "The chain has no code of your own. A pixel function is a few lines of C++ that run "
      "anywhere. "
      "A CUDA kernel is checked for faults, and then timed.");
}

void CodePane::show_code() {
  const Step& step = document_.chain().at(*step_);
  const CodeState& state = watcher_.state_of(step);
  const bool asks = !state.is_trusted && (state.source || !own_text_of(step).empty());
  const std::string text = !state.source ? own_text_of(step)
                           : asks        ? with_headers(*state.source)
                                         : state.source->parts.front().text;
  const bool is_unicode = to_qt(text).toStdString() == text;
  const bool has_place = step.has("file") ? QFileInfo(to_qt(step.text("file"))).isFile() &&
                                                (state.source || !text.empty())
                                          : step.operation().find_parameter("pixel").has_value();
  const bool is_locked = step.has("file") && !QFileInfo(to_qt(step.text("file"))).isWritable();
  // What cannot be shown with all its headers cannot be agreed to.
  question_->setVisible(asks && state.source);
  editor_->setReadOnly(asks || !is_unicode || !has_place || is_locked);
  const std::string place =
      concat(*step_, ' ', asks ? 1 : 0, document_.source().toStdString(), step.text("file"));
  const bool is_other = std::exchange(shown_place_, place) != place;
  const bool is_overtaken = !is_other && text != shown_text_ && pause_.isActive();
  note_->setText(is_overtaken ? "The code was changed elsewhere. Undo brings your last typing back."
                 : !state.problem.empty() ? capitalised(state.problem)
                 : !is_unicode            ? "This file is not UTF-8, so edit it elsewhere."
                 : is_locked && !asks     ? "This file is read-only, so work on a copy."
                 : step.has("file")       ? to_qt(asks ? step.text("file")
                                                       : "What you type is saved to " + step.text("file"))
                                    : "It sees p, x, y, width, height, radius, in(dx, dy) and "
                                      "other. slider(amount, 0.5, 0, 1); makes a slider.");
  const auto unsaved = asks ? unsaved_.end() : unsaved_.find(step.text("file"));
  if (unsaved != unsaved_.end()) note_->setText(unsaved->second.note);
  if (std::exchange(shown_text_, text) == text && !is_other) return;
  is_other ? editor_->setText(to_qt(unsaved != unsaved_.end() ? unsaved->second.text : text))
           : editor_->replace_text(to_qt(text));
  editor_->show_errors({});
  pause_.stop();
}

void CodePane::take_text() {
  pause_.stop();
  if (!step_ || editor_->isReadOnly()) return;
  const std::string typed = with_plain_line_ends(editor_->text().toStdString());
  const int index = *step_;
  Step step = document_.chain().at(index);
  if (step.has("file")) return save_to_file(step, typed);
  if (trimmed(typed) == shown_text_) return;
  shown_text_ = trimmed(typed);
  step.set("pixel", shown_text_.empty() ? Value() : Value(shown_text_));
  watcher_.accept_typing(step);
  Chain chain = document_.chain();
  chain.at(index) = watcher_.fitted_to_code(index, step);
  document_.change([&] { return chain; }, "Edit the code", "code");
}

void CodePane::save_to_file(const Step& step, const std::string& typed) try {
  const std::string path = step.text("file");
  unsaved_.erase(path);
  document_.set_unsaved_code(!unsaved_.empty());
  if (typed == shown_text_) return;
  // The watcher is about to show what was saved elsewhere.
  if (source_text_in(path) != shown_text_) return pause_.start();
  // The file keeps its line ends and its byte-order mark.
  const std::string old = read_file(path, max_source_bytes);
  const std::string mark = old.substr(0, old.size() - plain_text(old, path).size());
  write_file(path, mark + join(split(typed, '\n'), contains(old, "\r\n") ? "\r\n" : "\n"));
  shown_text_ = typed;
  watcher_.accept_typing(step);
} catch (const Error& error) {
  note_->setText("Your typing is not saved: " + QString(error.what()));
  unsaved_[step.text("file")] = {typed, note_->text()};
  document_.set_unsaved_code(true);
}

void CodePane::show_errors(const std::vector<Diagnostic>& errors) {
  if (!step_) return;
  const CodeState& state = watcher_.state_of(document_.chain().at(*step_));
  if (!state.source) return;
  const CodeSource::Part& own = state.source->parts.front();
  // The step does not keep the blank lines that its code starts with.
  const std::string text = editor_->text().toStdString();
  const auto skipped =
      own.path.empty() ? std::ranges::count(text.substr(0, text.find_first_not_of(" \t\n")), '\n')
                       : 0;
  std::multimap<int, QString> lines;
  for (const auto& [file, line, message] : errors) {
    const bool is_own = file == own.name;
    lines.emplace(is_own ? line + skipped : 1,
                  to_qt(is_own || line == 0 ? message : concat(file, ":", line, ": ", message)));
  }
  editor_->show_errors(lines);
}

}  // namespace warplight
