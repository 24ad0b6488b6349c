#pragma once

#include <functional>
#include <stop_token>

#include "core/plan/plan.h"
#include "engine/profiling/profile.h"
#include "engine/run/streamer.h"

namespace warplight {

/// A texture to draw results into, which only a front end can give. It serves one thread.
class Screen {
 public:
  enum class Way { interop, round_trip };

  Screen() = default;
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  virtual ~Screen() = default;

  /// Why the workspace's device cannot draw that way. Empty if it can.
  virtual std::string problem(Way way, int device) = 0;
  /// Renders into a texture and makes its mipmaps, as the editor does, and waits.
  virtual Timeline show(Way way, Workspace& workspace, const Plan& plan) = 0;
  /// What the last `show` left in the texture.
  virtual Image read_back() = 0;
  /// Frees the textures, which must go before the workspace does.
  virtual void clear() = 0;
};

struct ProfileOptions {
  BackendChoice backend;  ///< `auto` measures `cuda`, where it works, and `cpu`.
  GpuOptions gpu_options = {};
  Fusion fusion = Fusion::on;
  int strips = 0;  ///< 0 takes the totals in as many as suit, and the phases from an unsplit run.
  bool warm_cache = false;
  /// For the sampling in each of the calls below. Every figure gets five samples regardless.
  double budget_ms = 5000;
  /// Called when a screen is first needed. An Error from it says why there is none.
  std::function<std::unique_ptr<Screen>()> open_screen = {};
  /// Is told the share that is done, and what is being measured now.
  std::function<void(double, const std::string&)> progress = {};
  std::stop_token stop = {};
};

/// An image that is loaded only when its turn comes.
struct Subject {
  std::string name;
  std::function<Image()> load;
  std::string file = {};  ///< Where it came from, if it has a file.
};

// These measure with backends and buffers of their own, and check every result before they keep its
// time. The chain's files must have been loaded. They throw Cancelled if stopped.

/// The runs, the steps, the traces and the verdict.
Profile profile_chain(const std::vector<Subject>& subjects, const Chain& chain,
                      const ProfileOptions& options);

/// An Error unless `over` is size, strips, images or a number of the chain's, as STEP.PARAMETER.
void check_sweep(const std::string& over, const Chain& chain);
/// All that `over` may be, with steps named by their numbers.
std::vector<std::string> sweeps_for(const Chain& chain);
/// For the profile of that image and chain.
void add_sweep(Profile& profile, const std::string& over, const Image& image, const Chain& chain,
               const ProfileOptions& options);

void add_transfers(Profile& profile, const Image& image, const Chain& chain,
                   const ProfileOptions& options);

/// The image is every frame of the stream.
void add_frames(Profile& profile, const Image& image, const Chain& chain,
                const ProfileOptions& options);

}  // namespace warplight
