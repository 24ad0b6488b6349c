// A kernel runs from three states of memory, twice from each. The second state has another poison
// in the output than the first, and the third has other bytes round the input. So a sample that
// keeps both poisons was never written, and any other difference between two states names its
// cause, provided that the two runs from each state agree.

#include "sandbox/guarded_runs.h"

#include <cstring>
#include <span>

namespace warplight {
namespace {

/// What each byte holds before a run. None of these makes a float that is not finite.
struct State {
  std::uint8_t poison;
  std::uint8_t round_input;
};

constexpr std::array<State, 3> states = {{{0xA5, 0x00}, {0x5A, 0x00}, {0xA5, 0xC7}}};

/// A buffer with a guard band on each side.
class GuardedBuffer {
 public:
  GuardedBuffer(RawDevice& device, std::size_t bytes, std::size_t guard)
      : device_(device),
        bytes_(bytes),
        guard_(guard),
        memory_(device.allocate(bytes + 2 * guard)) {}

  [[nodiscard]] std::byte* data() const { return memory_.get() + guard_; }

  void reset(std::uint8_t filler, std::string_view content) {
    filler_ = filler;
    device_.fill(memory_.get(), filler, bytes_ + 2 * guard_);
    device_.copy(data(), content.data(), content.size());
  }
  void fetch(std::string& bytes) const {
    bytes.resize(bytes_);
    device_.copy(bytes.data(), data(), bytes_);
  }
  /// It fetches a few rows at a time, which is much quicker than making room for all of them.
  [[nodiscard]] bool has_filler_in_rows(std::size_t row_bytes, std::size_t pitch) const {
    constexpr std::size_t usual_bytes = 4 << 20;
    std::string rows(std::max<std::size_t>(usual_bytes / pitch, 1) * pitch, '\0');
    for (std::size_t start = 0; start < bytes_; start += rows.size()) {
      const std::size_t length = std::min(rows.size(), bytes_ - start);
      device_.copy(rows.data(), data() + start, length);
      for (std::size_t at = 0; at < length; at += pitch) {
        if (std::memchr(&rows[at], filler_, row_bytes) != nullptr) return true;
      }
    }
    return false;
  }
  [[nodiscard]] StrayWrites strays(bool after) const {
    std::string band(guard_, '\0');
    device_.copy(band.data(), after ? data() + bytes_ : memory_.get(), guard_);
    StrayWrites found;
    if (band == std::string(guard_, static_cast<char>(filler_))) return found;
    for (std::size_t i = 0; i < guard_; ++i) {
      if (band[after ? i : guard_ - 1 - i] != static_cast<char>(filler_))
        found = {found.bytes + 1, i + 1};
    }
    return found;
  }

 private:
  RawDevice& device_;
  std::size_t bytes_;
  std::size_t guard_;
  Buffer memory_;
  std::uint8_t filler_ = 0;
};

class Observer {
 public:
  using Watch = std::function<void(const std::function<void()>&)>;

  Observer(RawDevice& device, const KernelTrial& trial, const Watch& watch)
      : device_(device),
        trial_(trial),
        watch_(watch),
        call_(trial.call),
        buffers_(*trial.call.buffers),
        output_(device, buffers_.output.bytes(), trial.guard_bytes) {
    call_.binary = std::make_shared<const KernelBinary>(trial.binary);
    for (const auto& [kind, bytes] : trial.call.arguments) {
      using Kind = KernelArgument::Kind;
      if (kind == Kind::output) pointers_.push_back(output_.data());
      if (kind != Kind::input && kind != Kind::array) continue;
      const std::size_t size = kind == Kind::input ? buffers_.input.bytes() : bytes.size();
      inputs_.push_back(
          {{device, size, trial.guard_bytes}, kind == Kind::input ? trial.input : bytes});
      pointers_.push_back(inputs_.back().buffer.data());
    }
  }

  Observation observe() && {
    run(states[0]);
    if (trial_.method == KernelTrial::Method::coverage && !buffers_.in_place) mark_unwritten();
    if (trial_.method != KernelTrial::Method::full) return std::move(seen_);
    std::string scratch;
    for (const Input& input : inputs_) {
      input.buffer.fetch(scratch);
      seen_.changes_input |= scratch != input.content;
    }
    std::array<std::string, states.size()> results;
    output_.fetch(results[0]);
    for (std::size_t i = 1; i < 2 * states.size(); ++i) {
      const std::size_t state = i % states.size();
      run(states.at(state));
      output_.fetch(i == state ? results.at(state) : scratch);
      if (i != state)
        mark_differences(results.at(state), scratch, [](auto...) { return unsteady; });
    }
    mark_causes(results);
    seen_.output = std::move(results[0]);
    return std::move(seen_);
  }

 private:
  struct Input {
    GuardedBuffer buffer;
    std::string_view content;
  };

  void run(State state) {
    for (Input& input : inputs_) input.buffer.reset(state.round_input, input.content);
    // In place, the output's guard bands are also what lies round the input.
    output_.reset(state.poison, buffers_.in_place ? trial_.input : std::string_view());
    watch_([&] { device_.launch(call_, pointers_); });
    for (const bool after : {false, true}) {
      StrayWrites& known = after ? seen_.after : seen_.before;
      const StrayWrites now = output_.strays(after);
      known = {std::max(known.bytes, now.bytes), std::max(known.reach, now.reach)};
      for (const Input& input : inputs_)
        seen_.changes_input |= input.buffer.strays(after).bytes > 0;
    }
  }

  /// It follows a run from the first state. Only if some byte still holds that poison does it take
  /// a run with the other.
  void mark_unwritten() {
    const BufferLayout& layout = buffers_.output;
    if (!output_.has_filler_in_rows(layout.size.width * layout.pixel_step(), layout.pitch)) return;
    std::array<std::string, 2> results;
    output_.fetch(results[0]);
    run(states[1]);
    output_.fetch(results[1]);
    mark_differences(results[0], results[1], [&](std::size_t at, int channel) {
      return !keeps_poison(results, at) ? 0 : channel == 3 ? alpha_unwritten : unwritten;
    });
    name_one_cause();
  }

  /// Whether that sample holds its poison after the run from each state. A racing thread may write
  /// a poison's value by chance, but not each time.
  [[nodiscard]] bool keeps_poison(std::span<const std::string> results, std::size_t at) const {
    return std::ranges::equal(results, std::span(states).first(results.size()),
                              [&](std::string_view result, State state) {
                                return result.substr(at, sample_bytes(buffers_.output.depth))
                                           .find_first_not_of(static_cast<char>(state.poison)) ==
                                       std::string::npos;
                              });
  }

  /// Adds `fault_of(offset, channel)` to the pixel of each sample that differs.
  template <class FaultOf>
  void mark_differences(const std::string& one, const std::string& other, FaultOf fault_of) {
    const BufferLayout& layout = buffers_.output;
    if (one == other) return;
    for_each_pixel(Rect::of(layout.size), [&](int x, int y) {
      for (int channel = 0; channel < layout.channels; ++channel) {
        const std::size_t at = layout.offset(x, y, channel);
        if (std::memcmp(&one[at], &other[at], sample_bytes(layout.depth)) == 0) continue;
        seen_.faults.resize(layout.size.area());
        char& faults = seen_.faults[std::int64_t{y} * layout.size.width + x];
        faults = static_cast<char>(faults | fault_of(at, channel));
      }
    });
  }

  void mark_causes(const std::array<std::string, states.size()>& results) {
    // Where runs disagree by themselves, a difference between states proves nothing.
    const bool is_steady = seen_.faults.empty();
    mark_differences(results[0], results[1], [&](std::size_t at, int channel) {
      if (buffers_.in_place) return is_steady ? reads_outside : unsteady;
      if (keeps_poison(results, at)) return channel == 3 ? alpha_unwritten : unwritten;
      return is_steady ? reads_output : unsteady;
    });
    mark_differences(results[0], results[2],
                     [&](auto...) { return is_steady ? reads_outside : unsteady; });
    name_one_cause();
  }

  void name_one_cause() {
    for (char& faults : seen_.faults) {
      if ((faults & unsteady) != 0) faults = unsteady;
      if ((faults & unwritten) != 0) faults = static_cast<char>(faults & ~alpha_unwritten);
    }
  }

  RawDevice& device_;
  const KernelTrial& trial_;
  const Watch& watch_;
  KernelCall call_;
  KernelBuffers buffers_;
  GuardedBuffer output_;
  std::vector<Input> inputs_;
  std::vector<std::byte*> pointers_;
  Observation seen_;
};

}  // namespace

Observation observe(RawDevice& device, const KernelTrial& trial, const Observer::Watch& watch) {
  return Observer(device, trial, watch).observe();
}

}  // namespace warplight
