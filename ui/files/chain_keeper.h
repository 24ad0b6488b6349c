#pragma once

#include "ui/banner.h"
#include "ui/document.h"

namespace warplight {

/// Saves and loads the document's chain, and sees that no edit is dropped unasked.
class ChainKeeper {
 public:
  ChainKeeper(Document& document, Banners& banners) : document_(document), banners_(banners) {}

  /// What was saved beside an image. One that cannot be read is reported.
  std::optional<Chain> saved_for(const QString& source);
  /// Another chain is being edited in its place, so saving must keep a copy of it.
  void pass_over_saved() { seen_.clear(); }
  /// Beside the image. Returns whether it was written.
  bool save();
  void save_as(const QString& path);
  void load(const QString& path);
  /// Asks what is to become of unsaved edits, if there are any.
  bool may_leave();

 private:
  Document& document_;
  Banners& banners_;
  std::string seen_;  ///< The chain file beside the image, as last read or written here.
  bool cannot_save_beside_ = false;
};

/// Makes the control that has the focus report what has been typed into it.
void commit_typing();

}  // namespace warplight
