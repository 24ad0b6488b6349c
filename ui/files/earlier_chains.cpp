#include "ui/files/earlier_chains.h"

#include <QCryptographicHash>
#include <QDateTime>

#include "core/chain/chain_text.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"
#include "ui/files/places.h"

namespace warplight {
namespace {

constexpr int most_kept = 100;

QString prefix_of(const QString& source) {
  return QCryptographicHash::hash(source.toUtf8(), QCryptographicHash::Sha1).toHex() + '-';
}

}  // namespace

void keep_earlier_chain(const QString& source, const Chain& chain) {
  if (chain.empty()) return;
  const std::string text = chain_document(with_absolute_paths(chain));
  const QFileInfoList kept = earlier_chains(source);
  if (!kept.isEmpty() && read_file(kept.front().filePath().toStdString(), max_chain_bytes) == text)
    return;
  const int number = kept.isEmpty() ? 1 : kept.front().baseName().section('-', 1).toInt() + 1;
  write_file(own_folder("earlier")
                 .filePath(prefix_of(source) + QString::asprintf("%08d.chain", number))
                 .toStdString(),
             text);
  for (const QFileInfo& file : kept.mid(most_kept - 1)) QFile::remove(file.filePath());
}

void move_earlier_chains(const QString& from, const QString& to) {
  for (const QFileInfo& file : earlier_chains(from))
    QFile::rename(file.filePath(),
                  file.dir().filePath(file.fileName().replace(prefix_of(from), prefix_of(to))));
}

QFileInfoList earlier_chains(const QString& source) {
  return own_folder("earlier").entryInfoList({prefix_of(source) + "*.chain"}, QDir::Files,
                                             QDir::Name | QDir::Reversed);
}

}  // namespace warplight
