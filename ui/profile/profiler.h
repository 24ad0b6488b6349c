#pragma once

#include <QObject>
#include <QTimer>

#include "engine/profiling/profiler.h"
#include "render/frame.h"
#include "ui/background.h"

namespace warplight {

class GlContext;

/// Holds the profile on show. It measures the frame on screen once edits have settled, on a thread
/// of its own, and adds a sweep or the transfers only while they are being looked at.
class Profiler : public QObject {
  Q_OBJECT

 public:
  Profiler(const Processing& processing, Background::Turns& turns);
  ~Profiler() override;

  /// Null before the first. It may be of an earlier edit.
  [[nodiscard]] const Profile* profile() const { return profile_.get(); }
  [[nodiscard]] bool is_current() const { return current_; }
  /// Whether it is of the image and the chain on screen.
  [[nodiscard]] bool is_of_the_picture() const {
    return current_ && opened_.isEmpty() && first_subject_.name == image_name_;
  }
  [[nodiscard]] bool is_measuring() const { return measuring_; }
  /// The file that the profile was read from, if it was. It then stays, whatever is edited.
  [[nodiscard]] const QString& opened() const { return opened_; }
  [[nodiscard]] const Chain& chain() const { return edit_.chain; }
  /// Why the profile is not current, or what is being measured.
  [[nodiscard]] const QString& status() const { return status_; }

  /// An edit was made. The measurement that is due or running is never reported.
  void outdate();
  void schedule(const Frame& frame, const QString& image_name);
  /// Says that no measurement will follow the last edit.
  void give_up(const QString& why);

  void set_automatic(bool automatic);
  /// Measures what the view lacks, if the profile is current. `sweep` is as `--sweep` takes it.
  void look_at(ProfileView view, const std::string& sweep);
  void measure();
  /// The chain on screen, on those images in turn.
  void measure_files(const QStringList& paths);
  void cancel();
  /// Throws an Error, and then keeps what it had.
  void open(const QString& path);

 signals:
  void profile_changed();
  void status_changed();
  void progressed(double share);

 private:
  using Job = std::function<Profile(const ProfileOptions&)>;

  void start(Job job);
  /// It is called on the background's thread.
  void run(const Job& job, int device, const Background::Task& task);
  void stop(const QString& status);
  void finish(Profile profile);
  void measure(const std::vector<Subject>& subjects);

  Processing processing_;
  std::unique_ptr<GlContext> context_;
  std::string gl_problem_;
  Edit edit_;  ///< Without a source while the newest edit has no frame.
  std::string image_name_;
  int device_ = 0;
  Subject first_subject_;

  std::shared_ptr<const Profile> profile_;
  QString opened_;
  QString status_;
  bool automatic_ = true;
  bool current_ = false;
  bool measuring_ = false;
  QTimer settling_;
  Background background_;
};

}  // namespace warplight
