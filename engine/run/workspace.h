#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stop_token>

#include "core/plan/backend.h"
#include "core/plan/plan.h"

namespace warplight {

/// Totals since the workspace was made. Each is a count of spans in its timelines.
struct Counters {
  int uploads = 0;
  int downloads = 0;
  int allocations = 0;
};

/// Runs plans on one source image with one backend. It belongs to one thread.
class Workspace {
 public:
  /// What stays in the backend's memory from one render to the next.
  enum class Keep {
    nothing,        ///< Every render uploads what its region needs. Only .cube tables stay.
    packed_source,  ///< The source and second images are uploaded once, and stay as they came.
    source,         ///< The source is also expanded once, to the layout that every pass reads.
    edits,  ///< The input of the pass last changed is kept too, and the pool is filled ahead.
  };

  Workspace(std::unique_ptr<Backend> backend, Keep keep);

  [[nodiscard]] Backend& backend() { return *backend_; }
  [[nodiscard]] const Backend& backend() const { return *backend_; }
  [[nodiscard]] const Image& source() const { return source_; }
  [[nodiscard]] const Counters& counters() const { return counters_; }

  void set_source(Image source);
  void set_keep(Keep keep);
  /// Frees all that it keeps in the backend's memory.
  void release();

  /// Computes the target's region of the plan's result, and waits for it.
  /// Throws Cancelled if stopped, and is then still usable.
  Timeline render(const Plan& plan, const Target& target, const std::stop_token& stop = {});
  /// As `render`, but it may return with this target still being written. The one before it is
  /// then done, and the last is done after `finish` or any exception.
  Timeline render_ahead(const Plan& plan, const Target& target, const std::stop_token& stop);
  Timeline finish();
  /// The whole result as a new host image, with the source's metadata.
  Image render_image(const Plan& plan, const std::stop_token& stop = {});

 private:
  /// The input of pass `pass` of `last_plan_`.
  struct Checkpoint {
    std::size_t pass;
    OwnedRows owned;
  };
  struct Prepared {
    std::shared_ptr<const FileContent> content;  ///< Held so that its address stays its own.
    OwnedRows owned;
  };

  void forget();
  void reserve_for(const Plan& plan, const std::stop_token& stop);
  void drop_operands_unused_by(const Plan& plan);
  void start(const Plan& plan, const Target& target, const std::stop_token& stop);
  void render_region(const Plan& plan, const Target& target, const std::stop_token& stop);
  OwnedRows source_plane(Rect needed);
  OwnedRows run_pass(const Pass& pass, const OwnedRows& input, Rect region,
                     const std::stop_token& stop);
  void run_pass(const Pass& pass, const OwnedRows& input, const Target& target,
                const std::stop_token& stop);
  OwnedRows operand_part(const Operand& operand, Rect region, const std::stop_token& stop);
  const OwnedRows& operand_plane(const Operand& operand, const std::stop_token& stop);
  Timeline counted(Timeline timeline);

  std::unique_ptr<Backend> backend_;
  Keep keep_;
  Image source_;
  Counters counters_;
  std::optional<OwnedRows> resident_;
  std::map<std::string, Prepared> operands_;
  Plan last_plan_;
  std::optional<Checkpoint> checkpoint_;
  std::int64_t reserved_bytes_ = 0;
};

}  // namespace warplight
