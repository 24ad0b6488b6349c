#include "ui/windowless.h"

#include <QApplication>

#include "render/display.h"
#include "render/gl_context.h"
#include "render/texture_screen.h"
#include "ui/theme.h"

namespace warplight {

Windowless::Windowless(char* program_name) : program_name_(program_name) {}

Windowless::~Windowless() = default;

void Windowless::start() {
  if (application_) return;
  try {
    application_ = std::make_shared<Application<QApplication>>(program_name_);
  } catch (const Error& error) {
    display_problem_ = error.what();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    application_ = std::make_shared<Application<QApplication>>(program_name_);
  }
  apply_theme();
}

std::unique_ptr<Screen> Windowless::open_screen() {
  start();
  if (!display_problem_.empty()) throw Error(display_problem_);
  if (!context_) {
    context_ = std::make_unique<GlContext>();
    context_->move_to(nullptr);
  }
  return make_texture_screen(*context_);
}

}  // namespace warplight
