#pragma once

#include "engine/run/streamer.h"
#include "library/lender.h"
#include "library/recipe.h"

// The two ways in which a call runs: between views of host memory, and between views of a device's.
namespace warplight {

/// A call whose views have been checked, and all lie in one place.
struct Call {
  const Recipe& recipe;
  PlanRequest request;  ///< It asks for no planes.
  const wl::ConstView& input;
  const wl::View& output;
  const wl::Options& options;

  /// An Error unless the output can hold the result.
  [[nodiscard]] std::shared_ptr<const Recipe::Planned> plan(bool planes) const;
};

BackendChoice choice_of(wl::Backend backend);

class HostRuns {
 public:
  HostRuns();
  HostRuns(const HostRuns&) = delete;
  HostRuns& operator=(const HostRuns&) = delete;
  ~HostRuns();

  std::vector<Finding> run(const Call& call);
  Timeline render(const Pipeline& pipeline, const Rows& result, BackendChoice choice);

 private:
  using Streamers = Lender<std::pair<BackendChoice, int>, Streamer>;
  /// A forked process has none of its parent's threads, so it can neither use nor end those.
  Streamers& own_streamers();

  std::mutex mutex_;
  int process_;
  std::unique_ptr<Streamers> streamers_ = std::make_unique<Streamers>();
};

/// Each stream has working memory of its own, which its own order keeps safe to reuse.
class DeviceRuns {
 public:
  /// Only queues the work, unless a step must wait for numbers of its own.
  std::vector<Finding> run(const Call& call);

 private:
  struct Lane {
    Lane(int its_device, CUstream_st* stream);
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    ~Lane();

    int device;
    std::optional<Workspace> workspace;
  };

  Lender<std::pair<int, std::uint64_t>, Lane> lanes_;
};

}  // namespace warplight
