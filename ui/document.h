#pragma once

#include <QObject>

#include "core/chain.h"

namespace warplight {

/// The image and the chain being edited. Every change to either goes through here.
class Document : public QObject {
  Q_OBJECT

 public:
  [[nodiscard]] const Image& image() const { return image_; }
  /// The path that the image came from, or its `sample:` name.
  [[nodiscard]] const QString& source() const { return source_; }
  [[nodiscard]] const Chain& chain() const { return chain_; }
  [[nodiscard]] int step_count() const { return static_cast<int>(chain_.size()); }

  void set_image(Image image, const QString& source);
  void set_chain(Chain chain);
  /// Appends a step with the operation's starting values.
  void add_step(const Operation& operation);
  void remove_step(int step);
  void swap_steps(int first, int second);
  void set_enabled(int step, bool enabled);
  void set_value(int step, std::size_t parameter, Value value);

 signals:
  void image_replaced();
  /// Steps were added, removed or reordered.
  void steps_replaced();
  void step_changed(int step);
  /// Follows each of the others, once there is an image.
  void edited();

 private:
  void replace_step(int index, Step step);
  void announce_edit();

  Image image_;
  QString source_;
  Chain chain_;
};

}  // namespace warplight
