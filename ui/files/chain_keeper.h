#pragma once

#include <QTimer>

#include "ui/banner.h"
#include "ui/document.h"

namespace warplight {

/// Saves the document's chain beside its image once edits pause, and keeps the chains that are
/// replaced. An image that is only looked at gets no file.
class ChainKeeper : public QObject {
 public:
  ChainKeeper(Document& document, Banners& banners);

  /// What was saved beside an image. One that cannot be read is reported.
  std::optional<Chain> saved_for(const QString& source);
  /// Another chain is being edited in its place, so saving must keep a copy of it.
  void pass_over_saved() { seen_.clear(); }

  /// Beside the image, edited or not. Returns whether it was written.
  bool save();
  void save_as(const QString& path);
  void load(const QString& path);
  /// Saves the edits now. Only if that fails does it ask what is to become of them.
  bool may_leave();

 private:
  /// Returns whether no edit is left unsaved.
  bool save_edits();
  bool write(bool removes);
  void keep_earlier(const Chain& chain);

  Document& document_;
  Banners& banners_;
  std::string seen_;            ///< The chain file beside the image, as last read or written here.
  std::optional<Chain> found_;  ///< What that file held when the image was opened.
  bool wants_file_ = false;     ///< The file stays, even if every edit is undone.
  bool cannot_save_beside_ = false;
  QTimer pause_;
};

/// Makes the control that has the focus report what has been typed into it.
void commit_typing();

}  // namespace warplight
