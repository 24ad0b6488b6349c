#include "ui/files/places.h"

#include <QStandardPaths>

#include "core/chain/home_path.h"
#include "engine/files/chain_file.h"
#include "engine/files/image_file.h"

namespace warplight {
namespace {

QString data_folder() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/warplight/";
}

}  // namespace

QDir own_folder(const QString& name) {
  QDir folder(data_folder() + name);
  QDir().mkpath(folder.path());
  return folder;
}

QSettings settings() {
  return {QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
              "/warplight/editor.ini",
          QSettings::IniFormat};
}

bool is_same_file(const QString& a, const QString& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a.toStdString(), b.toStdString(), missing);
}

bool is_sample(const QString& source) { return source.toStdString().starts_with(sample_prefix); }

std::filesystem::path saved_chain_path(const QString& source) {
  const QString image =
      is_sample(source) ? own_folder("samples").filePath(source.section(':', 1, 1)) : source;
  return chain_beside(image.toStdString());
}

QDir folder_of(const QString& source) {
  return is_sample(source) || source.startsWith(data_folder()) ? QDir::current()
                                                               : QFileInfo(source).absoluteDir();
}

QString typed_path(const QDir& folder, const QString& text) {
  return folder.absoluteFilePath(QString::fromStdString(with_home(text.toStdString())));
}

QString export_name_for(const QString& source) {
  const QString name = is_sample(source) ? "sample" : QFileInfo(source).completeBaseName();
  return folder_of(source).filePath(name + "-edited");
}

}  // namespace warplight
