#pragma once

#include <QTimer>

#include "engine/comparison/comparison.h"
#include "render/frame.h"
#include "ui/background.h"

namespace warplight {

/// Two backends, or the picture's own backend against a file.
struct ComparedSides {
  BackendPair backends;
  QString file = {};
  Channels channels = Channels::all;

  bool operator==(const ComparedSides&) const = default;
};

struct Compared {
  Comparison comparison;
  std::array<std::shared_ptr<const Pyramid>, 2> pictures;
  std::shared_ptr<const Pyramid> errors;
  std::vector<std::string> notices = {};  ///< From reading a file that is one of the two.
};

/// Holds the comparison on show. It compares the frame on screen once edits have settled, on a
/// thread and with buffers of its own: first the whole, and then step by step.
class Comparer : public QObject {
  Q_OBJECT

 public:
  Comparer(const Processing& processing, Background::Turns& turns);

  [[nodiscard]] const ComparedSides& sides_compared() const { return sides_compared_; }
  /// Null before the first. It may be of an earlier edit.
  [[nodiscard]] const Compared* compared() const { return compared_ ? &*compared_ : nullptr; }
  [[nodiscard]] bool is_current() const { return current_; }
  [[nodiscard]] bool is_working() const { return working_; }
  /// It still holds the later steps while only the first few are shown.
  [[nodiscard]] const std::optional<Trail>& trail() const { return trail_; }
  /// Why the comparison is not current, what is being computed, or what reading its file left out.
  [[nodiscard]] const QString& status() const { return status_; }

  void set_sides_compared(const ComparedSides& sides_compared);
  /// A view on the canvas needs it.
  void set_needed(bool needed);
  /// Its figures are in sight, which is reason enough unless `reference` would have to run.
  void set_in_sight(bool in_sight);
  /// Another picture has been asked for. The comparison that is due or running is never reported.
  void outdate();
  /// The chain has changed, and not only how much of it is shown.
  void forget_steps();
  void forget_image();
  void schedule(const Frame& frame);
  void compare();
  /// No comparison follows until the next edit.
  void give_up(const QString& why);

 signals:
  void changed();

 private:
  struct Request;

  [[nodiscard]] bool is_automatic() const;
  void compare_if_due();
  void run(const Request& request, const Background::Task& task);
  void finish(Compared compared, bool steps_follow);
  void finish_steps(const Trail& trail);
  void stop(const QString& status);

  Processing processing_;
  ComparedSides sides_compared_;
  Edit edit_;  ///< Without a source while the newest edit has no frame.
  Route route_;
  std::optional<Compared> compared_;
  std::optional<Trail> trail_;
  Chain trail_chain_;  ///< That it followed, with the files as they were then.
  int trail_device_ = 0;
  QString status_;
  bool needed_ = false;
  bool in_sight_ = false;
  bool current_ = false;
  bool working_ = false;
  QTimer settling_;
  Background background_;
};

}  // namespace warplight
