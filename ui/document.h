#pragma once

#include <QObject>
#include <QUndoStack>
#include <map>

#include "core/chain/chain.h"

namespace warplight {

/// The image and the chain being edited. Every change to either goes through here, and every change
/// to the chain can be undone.
class Document : public QObject {
  Q_OBJECT

 public:
  Document();

  [[nodiscard]] const Image& image() const { return image_; }
  /// The path that the image came from, or its `sample:` name.
  [[nodiscard]] const QString& source() const { return source_; }
  [[nodiscard]] const Chain& chain() const { return chain_; }
  /// As the document would hold it: a camera RAW's chain always has its `develop`.
  [[nodiscard]] Chain completed(Chain chain) const;
  [[nodiscard]] int step_count() const { return static_cast<int>(chain_.size()); }
  [[nodiscard]] QUndoStack& history() { return history_; }
  /// Whether the chain is not the one that it was opened with, or last saved as.
  [[nodiscard]] bool is_modified() const { return chain_ != saved_; }

  /// Whether text has been typed since the last edit that is no chain, and so is not part of this.
  [[nodiscard]] bool has_broken_text() const { return has_broken_text_; }
  void set_broken_text(bool broken) { has_broken_text_ = broken; }
  /// Whether code has been typed that could not be saved to its file.
  [[nodiscard]] bool has_unsaved_code() const { return has_unsaved_code_; }
  void set_unsaved_code(bool unsaved) { has_unsaved_code_ = unsaved; }

  /// An image that was open earlier gets its history back.
  void open(Image image, const QString& source, Chain chain);
  void mark_saved();
  void move_source(const QString& source);
  /// The file's new pixels. The chain and its history stay.
  void replace_image(Image image);

  /// A file of code has changed, or has become trusted. That is no edit.
  void read_code_again();

  /// `what` is its entry in the history.
  void set_chain(Chain chain, const QString& what = "Replace the chain");
  /// Makes the edit, or says why it cannot. Those of one `control` are one entry while its drag
  /// lasts.
  void change(const std::function<Chain()>& edit, const QString& what, const QString& control = {});
  /// A run of these is one entry, as a drag is.
  void type_chain(Chain chain);
  /// Appends a step with the operation's starting values.
  void add_step(const Operation& operation);
  void remove_step(int step);
  /// It ends at index `to`.
  void move_step(int from, int to);
  void duplicate_step(int step);
  void reset_step(int step);
  void set_enabled(int step, bool enabled);
  void set_value(int step, std::size_t parameter, Value value);

  /// The mask that is being drawn, and that the sliders work under. Empty for the whole picture.
  [[nodiscard]] const std::string& selected_mask() const { return selected_mask_; }
  [[nodiscard]] bool tints_mask() const { return tints_mask_ && !selected_mask_.empty(); }
  /// It is tinted until something works under it. Neither of these is an edit.
  void select_mask(const std::string& name);
  void tint_mask(bool on);

  /// What the canvas is to show: a preview, or the chain as far as the view reaches.
  [[nodiscard]] Chain shown_chain() const;
  [[nodiscard]] std::optional<int> last_shown_step() const { return last_shown_; }
  [[nodiscard]] bool has_preview() const { return preview_.has_value(); }
  /// Whether every step that the canvas shows is the chain's own.
  [[nodiscard]] bool shows_own_steps() const { return !preview_ && !tints_mask(); }
  /// Whether the view up to that step is not the result. For a mask's step it is the mask.
  [[nodiscard]] bool shows_another_picture(int step) const;
  /// Neither of these is an edit. Changing a later step, or the order, shows the whole chain again.
  void show_up_to(std::optional<int> step);
  void set_preview(std::optional<Chain> chain);

 signals:
  void image_replaced();
  /// Steps were added, removed or reordered.
  void steps_replaced();
  void step_changed(int step);
  /// Follows each of those.
  void edited();
  /// Most of that chain is about to go, in one edit.
  void chain_discarded(const warplight::Chain& chain);
  /// The image is about to be left, so whatever is still being made must become an edit now.
  void leaving();
  void saved();
  /// The user has asked to see that step's code.
  void code_wanted(int step);
  /// Another mask is selected, or its tint is switched.
  void selection_changed();
  /// An edit was not made, because it would have broken a name or the limits of a chain.
  void refused(const QString& why);
  /// The image has another path, and is otherwise the same.
  void source_moved(const QString& from);
  /// Once there is an image, and before any of those. More are likely to follow one that is
  /// `continuous`.
  void shown_changed(bool continuous);

 protected:
  /// Watches all input, to tell where one drag, or one run of keys, ends.
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  class Change;
  /// An entry of a history, and the chain before it.
  struct Past {
    QString what;
    Chain before;
  };
  void keep_history();
  void restore_history();

  /// Changes with one `control` merge while the gesture lasts.
  void push(Chain chain, const QString& what, const QString& control = {});
  void announce_loss(const std::function<bool(const Step&)>& survives);
  void apply(const Chain& chain);
  void announce(bool continuous);
  [[nodiscard]] QString name_of_step(int step) const;

  Image image_;
  QString source_;
  Chain chain_;
  Chain saved_;
  std::optional<int> last_shown_;
  std::optional<Chain> preview_;
  std::string selected_mask_;
  bool tints_mask_ = false;
  QUndoStack history_;
  /// Of the images that were left. The last entry of each has the chain as it was left.
  std::map<QString, std::vector<Past>> pasts_;
  bool is_restoring_ = false;
  bool has_broken_text_ = false;
  bool has_unsaved_code_ = false;

  int gesture_ = 0;
  bool button_held_ = false;
  bool by_mouse_ = false;
  bool continuous_ = false;
  double last_change_ms_ = 0;
};

}  // namespace warplight
