// The child process in which each new version of the user's code runs first. It keeps a crash or an
// endless loop from Warplight. It is no defence against hostile code, which is what trust is for.

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <iostream>
#include <random>
#include <thread>

#include "sandbox/channel.h"
#include "sandbox/guarded_runs.h"
#include "sandbox/host_function.h"

namespace warplight {
namespace {

class Server {
 public:
  void serve_one() try {
    if (channel_.receive<Request>() == Request::pixel_function)
      return channel_.send(Reply::answer, reach_of(channel_.receive<PixelTrial>()));
    const auto trial = channel_.receive<KernelTrial>();
    if (!device_ || device_index_ != trial.device) device_ = open_raw_device(trial.device);
    device_index_ = trial.device;
    channel_.send(Reply::answer, observe(*device_, trial, [this](const auto& run) { watch(run); }));
  } catch (const Error& error) {
    const bool goes_on = error.blame() == Blame::input;
    channel_.send(goes_on ? Reply::refusal : Reply::failure, std::string(error.what()));
    if (!goes_on) throw ChannelClosed();
  }

 private:
  void watch(const std::function<void()>& run) {
    channel_.send(Reply::started);
    run();
    channel_.send(Reply::ended);
  }

  /// On a few pixels at each corner of the image and in its middle, and on single ones all over it.
  /// Some are black and some white.
  int reach_of(const PixelTrial& trial) {
    constexpr int scattered = 128;
    const PixelSetting& setting = trial.setting;
    const Size tile{std::min(setting.width, 8), std::min(setting.height, 4)};
    const int columns = tile.width + 2 * setting.radius;
    std::vector<float> input(std::size_t{4} * columns * (tile.height + 2 * setting.radius));
    std::vector<float> output(4 * tile.area());
    std::minstd_rand random;
    std::uniform_real_distribution<float> level(-0.25, 1.25);
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    int reach = 0;
    watch([&] {
      const HostFunction function(trial.library);
      const auto run = [&](Rect part, int skipped) {
        reach = std::max(
            reach, function({&input.at(std::size_t{4} * (setting.radius * (columns + 1) + skipped)),
                             columns, input.data(), output.data(), part.x, part.y, part.width,
                             part.height, setting}));
      };
      for (const auto& [across, down] : {std::pair(0, 0), {2, 0}, {1, 1}, {0, 2}, {2, 2}}) {
        for (float& sample : input) sample = std::clamp(level(random), 0.F, 1.F);
        run({(setting.width - tile.width) * across / 2, (setting.height - tile.height) * down / 2,
             tile.width, tile.height},
            0);
      }
      for (int i = 0; i < scattered; ++i)
        run({below(setting.width), below(setting.height), 1, 1}, i % tile.width);
    });
    return reach;
  }

  Channel channel_{STDIN_FILENO};
  std::unique_ptr<RawDevice> device_;
  int device_index_ = 0;
};

/// Code that never ends must not outlive Warplight. A parent that only stops sending has not gone.
void end_with_parent() {
  std::thread([] {
    pollfd hung_up{STDIN_FILENO, 0, 0};
    while (poll(&hung_up, 1, -1) < 0) continue;
    _exit(0);
  }).detach();
}

}  // namespace
}  // namespace warplight

int main() try {
  if (isatty(STDIN_FILENO) != 0) {
    std::cerr << "warplight starts this program by itself, to check your own code\n";
    return 2;
  }
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  warplight::end_with_parent();
  for (warplight::Server server;;) server.serve_one();
} catch (const warplight::ChannelClosed&) {
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
