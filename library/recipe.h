#pragma once

#include <deque>
#include <mutex>
#include <set>

#include "core/plan/plan.h"
#include "warplight/warplight.h"

namespace warplight {

/// All that decides a plan, besides its chain.
struct PlanRequest {
  Shape input;
  std::map<std::string, Shape> given;
  wl::Order order = wl::Order::rgb;
  std::optional<Depth> depth;  ///< Without one, it is the chain's own.
  bool planes = false;

  bool operator==(const PlanRequest&) const = default;
};

/// A chain whose files have been loaded, with the plans that it has lately needed. Threads may
/// share it.
class Recipe {
 public:
  struct Planned {
    Plan plan;       ///< Its given sources have no images.
    bool suits_gpu;  ///< From host memory to host memory, a running GPU should be the faster.
  };

  explicit Recipe(Chain chain);

  [[nodiscard]] const Chain& chain() const { return chain_; }
  /// An Error unless the options have just the images that the chain reads.
  [[nodiscard]] PlanRequest request_for(const wl::Shape& input, const wl::Options& options) const;
  /// With given images that have only their shapes.
  [[nodiscard]] Chain chain_for(const PlanRequest& request) const;
  [[nodiscard]] wl::Shape result_shape(const wl::Shape& input, const wl::Options& options) const;
  [[nodiscard]] std::shared_ptr<const Planned> plan(const PlanRequest& request) const;

 private:
  Chain chain_;
  std::set<std::string> names_;
  mutable std::mutex mutex_;
  mutable std::deque<std::pair<PlanRequest, std::shared_ptr<const Planned>>> plans_;
};

}  // namespace warplight
