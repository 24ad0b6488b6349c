#include "ui/editor.h"

#include <QApplication>

#include "engine/files/image_file.h"
#include "engine/files/presets.h"
#include "engine/profiling/reports.h"
#include "render/display.h"
#include "ui/main_window.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// The image that was open last. It is empty if there is none, or it no longer opens.
Image last_image() try {
  return Opener::last().isEmpty() ? Image() : load_image(Opener::last().toStdString());
} catch (const Error&) {
  return {};
}

}  // namespace

int run_editor(const EditorOptions& options, char* program_name) {
  // A backend that was named and cannot run ends the program here, with its own exit status.
  if (options.processing.backend) make_backend(*options.processing.backend);
  const bool is_profile = is_profile_path(options.image);
  if (is_profile) load_profile(options.image);
  std::string source = is_profile ? "" : options.image;
  // A chain that is given by itself is for the sample, and not for someone's photograph.
  Image image = options.image.empty() && !options.chain ? last_image() : Image();
  if (!image.empty()) source = Opener::last().toStdString();
  const bool named = !source.empty();
  if (!named) source = built_in_sample(options.processing.backend).toStdString();
  if (image.empty()) image = load_image(source);

  const Application<QApplication> application(program_name);
  QApplication::setApplicationName("warplight");
  apply_theme();
  MainWindow window(options.processing);
  window.opener().start(std::move(image), QString::fromStdString(source), options.chain,
                        named ? Chain() : preset_named("photo"));
  // The last image's chain is not one that the user has asked for.
  if (options.trusts_code && (options.chain || source == options.image)) window.code().trust_all();
  if (options.chain && last_code_step(*options.chain)) emit window.code().wanted();
  if (is_profile) window.open_file(QString::fromStdString(options.image));
  window.show();
  return QApplication::exec();
}

}  // namespace warplight
