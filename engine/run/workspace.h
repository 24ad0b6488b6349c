#pragma once

#include <map>
#include <memory>
#include <set>
#include <stop_token>

#include "core/plan/backend.h"
#include "core/plan/schedule.h"

namespace warplight {

/// Totals since the workspace was made. Each is a count of spans in its timelines.
struct Counters {
  int uploads = 0;
  int downloads = 0;
  int allocations = 0;
};

/// What a chain without branches holds while it is edited: the input of the pass that was changed,
/// and the input and output of the pass that runs.
constexpr std::size_t images_in_flight = 3;
/// The results that stay between renders take no more than so many of the plan's largest image.
constexpr std::size_t most_images_kept = 4;

/// Runs plans on one source image with one backend. It belongs to one thread.
class Workspace {
 public:
  /// What stays in the backend's memory from one render to the next.
  enum class Keep {
    nothing,  ///< Every render uploads what its region needs. Only .cube tables stay.
    /// The source and files are uploaded once, and stay as they came. Masks are drawn once.
    packed_source,
    source,  ///< The source is also expanded once, to the layout that every pass reads.
    edits,   ///< What the last edit read and did not change is kept too, and the pool is filled
             ///< ahead.
  };

  Workspace(std::unique_ptr<Backend> backend, Keep keep);

  [[nodiscard]] Backend& backend() { return *backend_; }
  [[nodiscard]] const Backend& backend() const { return *backend_; }
  [[nodiscard]] const Image& source() const { return source_; }
  [[nodiscard]] const Counters& counters() const { return counters_; }

  void set_source(Image source);
  /// One that is whole in the backend's memory already, and has no host image.
  void set_resident_source(OwnedRows source);
  /// The same for one frame after another, with the images that the chain is given, by their keys.
  /// Files and drawn masks stay.
  void set_frame(OwnedRows frame, std::map<Key, OwnedRows> given = {});
  void set_keep(Keep keep);
  /// Frees all that it keeps in the backend's memory.
  void release();

  /// Computes the target's region of the plan's result, and waits for it.
  /// Throws Cancelled if stopped, and is then still usable.
  Timeline render(const Plan& plan, const Target& target, const std::stop_token& stop = {});
  /// As `render`, but it may return with this target still being written. The one before it is
  /// then done, and the last is done after `finish` or any exception.
  Timeline render_ahead(const Plan& plan, const Target& target, const std::stop_token& stop);
  /// Only queues the work, which is done after `finish` or any exception.
  void start(const Plan& plan, const Target& target, const std::stop_token& stop);
  Timeline finish();
  /// In place of that, as `Backend::hand_over` has it.
  Timeline hand_over() { return counted(backend_->hand_over()); }
  /// The whole result as a new host image, with the source's metadata.
  Image render_image(const Plan& plan, const std::stop_token& stop = {});

 private:
  void forget();
  /// The results that are worth their memory after this render.
  [[nodiscard]] std::set<Key> worth_keeping(const Plan& plan) const;
  void reserve_for(const Plan& plan);
  void run_pieces(const Plan& plan, const Target& target, const std::set<Key>& to_keep,
                  const std::stop_token& stop);
  OwnedRows source_rows(const Source& source, Rect needed);
  Timeline counted(Timeline timeline);

  std::unique_ptr<Backend> backend_;
  Keep keep_;
  Image source_;
  OwnedRows resident_;
  std::map<Key, OwnedRows> given_;
  Counters counters_;
  /// Whole images in the backend's memory.
  std::map<Key, OwnedRows> sources_;
  std::map<Key, OwnedRows> results_;
  std::set<Key> last_plan_;  ///< The results of its stages.
  std::vector<Key> passes_run_;
  std::size_t reserved_bytes_ = 0;
};

}  // namespace warplight
