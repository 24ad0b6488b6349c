#include "ui/editor.h"

#include <QApplication>

#include "engine/files/chain_file.h"
#include "engine/files/image_file.h"
#include "engine/profiling/reports.h"
#include "render/display.h"
#include "ui/main_window.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// A camera's 24 megapixels for a GPU, and what a CPU can follow a slider at.
std::string built_in_sample(BackendChoice backend) {
  return gets_gpu(backend) ? "sample:6000x4000:float" : "sample:2400x1600:float";
}

}  // namespace

int run_editor(const EditorOptions& options, char* program_name) {
  // A backend that was named and cannot run ends the program here, with its own exit status.
  if (options.processing.backend) make_backend(*options.processing.backend);
  const bool is_profile = is_profile_path(options.image);
  if (is_profile) load_profile(options.image);
  const bool named = !options.image.empty() && !is_profile;
  const std::string source = named ? options.image : built_in_sample(options.processing.backend);
  Image image = load_image(source);

  const Application<QApplication> application(program_name);
  QApplication::setApplicationName("warplight");
  apply_theme();
  MainWindow window(options.processing);
  window.opener().start(std::move(image), QString::fromStdString(source), options.chain,
                        named ? Chain() : preset_named("photo"));
  if (is_profile) window.open_file(QString::fromStdString(options.image));
  window.show();
  return QApplication::exec();
}

}  // namespace warplight
