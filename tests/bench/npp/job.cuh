#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "plane.cuh"

/// Ways to do the same work, by the names of their calls.
using Calls = std::map<std::string, std::function<void()>>;

struct Job {
  std::vector<Plane> inputs;
  Plane output;
  Calls calls = {};
  std::vector<Plane> scratch = {};     ///< Zeroed before a call's result is taken.
  std::function<void()> prepare = {};  ///< Runs then too, for a call that works in place.
};

/// What the command line asked for.
struct Request {
  NppiSize size;
  std::vector<double> numbers;
  NppStreamContext context;

  int integer(std::size_t index) const { return static_cast<int>(numbers.at(index)); }
};

constexpr NppiPoint origin{0, 0};
/// The only border rule that NPP's filters have.
constexpr NppiBorderType edge = NPP_BORDER_REPLICATE;

/// A function's name and the function, as two arguments.
#define NAMED(call) #call, nppi##call##_Ctx

/// A job that NPP has one call for.
inline Job only(const std::string& name, const std::vector<Plane>& inputs, const Plane& output,
                const std::function<NppStatus()>& call) {
  return {inputs, output, {{name, [call] { require(call()); }}}};
}

/// Every way to do one thing and then another.
inline Calls then(const Calls& firsts, const Calls& seconds) {
  Calls both;
  for (const auto& first : firsts) {
    for (const auto& second : seconds) {
      both[first.first + "+" + second.first] = [first, second] {
        first.second();
        second.second();
      };
    }
  }
  return both;
}

/// Collects calls from one plane to another. Each is given only the arguments that are its own.
class CallList {
 public:
  CallList(const Plane& in, const Plane& out, const NppStreamContext& context)
      : in_(in), out_(out), context_(context) {}

  /// A call that reads the margin, if anything outside the image.
  template <class Sample, class... Rest, class... Arguments>
  CallList& plain(const std::string& name, NppStatus (*call)(const Sample*, Rest...),
                  Arguments... arguments) {
    calls_[name] = [=, in = in_, out = out_, context = context_] {
      require(call(in.as<Sample>(), in.step, out.as<Sample>(), out.step, out.size, arguments...,
                   context));
    };
    return *this;
  }

  /// A call that applies the border rule itself.
  template <class Sample, class... Rest, class... Arguments>
  CallList& bordered(const std::string& name, NppStatus (*call)(const Sample*, Rest...),
                     Arguments... arguments) {
    calls_[name] = [=, in = in_, out = out_, context = context_] {
      require(call(in.as<Sample>(), in.step, in.size, origin, out.as<Sample>(), out.step, out.size,
                   arguments..., edge, context));
    };
    return *this;
  }

  operator Calls() const { return calls_; }

 private:
  Plane in_;
  Plane out_;
  NppStreamContext context_;
  Calls calls_;
};
