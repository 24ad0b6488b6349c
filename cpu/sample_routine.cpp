#include "cpu/alpha.h"
#include "cpu/routines.h"
#include "cpu/vectorised.h"

namespace warplight {
namespace {

template <class In, class Out, class Function>
WL_VECTORISED void map_samples(Function function, const In* __restrict first,
                               const In* __restrict second, int count, Out* __restrict out) {
  for (int i = 0; i < count; ++i) out[i] = function(first[i], second[i]);
}

/// The same for integer RGBA, whose alpha is kept by a mask, which vectorises without a shuffle.
template <class Sample, class Function>
WL_VECTORISED void map_colours(Function function, const Sample* __restrict first,
                               const Sample* __restrict second, int count, Sample* __restrict out) {
  constexpr int block = 64;
  std::array<Sample, block> alpha{};
  for (int i = 3; i < block; i += 4) alpha[i] = std::numeric_limits<Sample>::max();
  int done = 0;
  for (; done + block <= count; done += block) {
    for (int i = 0; i < block; ++i) {
      const Sample own = first[done + i];
      out[done + i] = (function(own, second[done + i]) & ~alpha[i]) | (own & alpha[i]);
    }
  }
  for (; done < count; ++done)
    out[done] = done % 4 == 3 ? first[done] : function(first[done], second[done]);
}

/// Applies `function(sample, other)` to each colour, where `other` is from the place `second`, if
/// any.
template <class Sample, class Function>
Routine for_colours(int second, Function function) {
  return [=](const Rows& from, const Rows& to, const Places& places) {
    const Rect piece = from.window;
    const Rows& other = second != Wiring::none ? places.at(second) : from;
    const auto run = [&](auto loop) {
      loop(function, from.at<const Sample>(piece.x, piece.y),
           other.at<const Sample>(piece.x, piece.y), piece.width * from.channels,
           to.at<Sample>(piece.x, piece.y));
    };
    if constexpr (std::is_integral_v<Sample>) {
      if (from.channels == 4) return run(map_colours<Sample, Function>);
    }
    run(map_samples<Sample, Sample, Function>);
    restore_alpha(from, to);
  };
}

/// The cheapest steps stay in integers, where a register holds two or four times as many.
template <class Sample, class Op>
Routine in_integers(const Op& op, int second) {
  const auto with = [&](auto function) { return for_colours<Sample>(second, function); };
  if constexpr (std::is_same_v<Op, Invert>) {
    return with([](Sample a, Sample /*b*/) -> Sample { return ~a; });
  } else if constexpr (std::is_same_v<Op, Threshold>) {
    if (op.level < 0 || op.type.kind > ThresholdType::Kind::binary_inv) return {};
    return with([level = to_sample<Sample>(op.level),
                 above = to_sample<Sample>(op.type.result(0, 0, true)),
                 otherwise = to_sample<Sample>(op.type.result(0, 0, false))](
                    Sample a, Sample /*b*/) { return a > level ? above : otherwise; });
  } else if constexpr (std::is_same_v<Op, WithValue<Sum>> ||
                       std::is_same_v<Op, WithValue<Remainder>>) {
    const float change = op(0, {});
    if (change != std::floor(change)) return {};
    return with([up = to_sample<Sample>(change), down = to_sample<Sample>(-change)](
                    Sample a, Sample /*b*/) -> Sample {
      return a + std::min<Sample>(up, ~a) - std::min(a, down);
    });
  } else if constexpr (std::is_same_v<Op, Add>) {
    return with([](Sample a, Sample b) -> Sample { return a + std::min<Sample>(b, ~a); });
  } else if constexpr (std::is_same_v<Op, Subtract>) {
    return with([](Sample a, Sample b) -> Sample { return a - std::min(a, b); });
  } else if constexpr (std::is_same_v<Op, Difference>) {
    return with([](Sample a, Sample b) -> Sample { return std::max(a, b) - std::min(a, b); });
  } else if constexpr (std::is_same_v<Op, Min>) {
    return with([](Sample a, Sample b) -> Sample { return std::min(a, b); });
  } else if constexpr (std::is_same_v<Op, Max>) {
    return with([](Sample a, Sample b) -> Sample { return std::max(a, b); });
  } else if constexpr (std::is_same_v<Op, And> || std::is_same_v<Op, Or> ||
                       std::is_same_v<Op, Xor>) {
    return with([](Sample a, Sample b) -> Sample { return Op::Combining::bits(a, b); });
  } else {
    return {};
  }
}

/// A definition that reads a second image, on one sample of each where both are opaque.
template <class Sample, class Op>
Sample combined(Op op, Sample a, Sample b) {
  op.covered = {0, 0, 1, 1};
  const Site site{.other = {.r = static_cast<float>(b), .a = full_scale(depth_of<Sample>)}};
  return to_sample<Sample, false>(op({.r = static_cast<float>(a)}, site).r);
}

template <class Sample, Blend::Mode Mode>
Routine blend_by(Blend blend, int second) {
  return for_colours<Sample>(second, [blend](Sample a, Sample b) {
    return combined(Blend{{}, blend.opacity, full_scale(depth_of<Sample>), blend.per_full, Mode}, a,
                    b);
  });
}

/// The mode is a constant of each loop, or every mode would be computed and one picked.
template <class Sample>
Routine blend_routine(const Blend& blend, const Instruction& instruction) {
  using enum Blend::Mode;
  constexpr std::array by_mode = {blend_by<Sample, normal>, blend_by<Sample, multiply>,
                                  blend_by<Sample, screen>, blend_by<Sample, overlay>,
                                  blend_by<Sample, darken>, blend_by<Sample, lighten>};
  const int second = instruction.wiring.others[0];
  return [second, opaque = by_mode.at(static_cast<std::size_t>(blend.mode))(blend, second),
          any = planar_routine({instruction})](const Rows& from, const Rows& to,
                                               const Places& places) {
    (is_opaque(from) && is_opaque(places.at(second)) ? opaque : any)(from, to, places);
  };
}

/// Alpha is scaled as the colours are.
template <class In, class Out>
Routine depth_routine() {
  const auto convert = [](In sample, In /*other*/) -> Out {
    if constexpr (sizeof(In) == 1 && sizeof(Out) == 2) return sample * 257;
    // sample/257 is never within 1/514 of a tie, so these round it as the division does.
    if constexpr (sizeof(In) == 2 && sizeof(Out) == 1) {
      const auto raised = static_cast<In>(std::min<In>(sample, 65535 - 128) + 128);
      return static_cast<In>(raised - (raised >> 8)) >> 8;
    }
    // Whether it divides is a constant of the loop.
    return to_sample<Out, std::is_floating_point_v<In>>(
        ChangeDepth::between(depth_of<In>, depth_of<Out>)(static_cast<float>(sample), {}));
  };
  return [convert](const Rows& from, const Rows& to, const Places& /*places*/) {
    const auto* in = reinterpret_cast<const In*>(from.data);
    map_samples(convert, in, in, from.window.width * from.channels,
                reinterpret_cast<Out*>(to.data));
  };
}

WL_VECTORISED void gray_floats(const Rows& from, const Rows& to, const Places& /*places*/) {
  const auto* __restrict rgb = reinterpret_cast<const float*>(from.data);
  auto* __restrict gray = reinterpret_cast<float*>(to.data);
  for (int i = 0, count = from.window.width; i < count; ++i, rgb += 3)
    gray[i] = luma(load_samples(rgb, 3));
}

template <class Op, class... Ops>
constexpr bool is_one_of(TypeList<Ops...> /*list*/) {
  return (std::is_same_v<Op, Ops> || ...);
}

template <class Sample, class Op>
Routine routine_for(const Op& op, const Instruction& instruction, const Stage& stage) {
  const Shape& input = stage.input;
  const int second = instruction.wiring.others[0];
  if constexpr (requires { op.covered; }) {
    if (op.covered != input.bounds() ||
        stage.inputs[1].shape.format.as_data() != input.format.as_data())
      return {};
  }
  if constexpr (std::is_integral_v<Sample>) {
    if (Routine routine = in_integers<Sample>(op, second)) return routine;
  }
  if constexpr (is_one_of<Op>(TypeList<Invert, Threshold, BrightnessContrast>{}) ||
                is_one_of<Op>(TypeList<WithValue<Sum>, WithValue<Remainder>, WithValue<Product>,
                                       WithValue<AbsoluteDifference>>{})) {
    return for_colours<Sample>(second, [op](Sample a, Sample /*b*/) {
      return to_sample<Sample, false>(op(static_cast<float>(a), {}));
    });
  } else if constexpr (requires { typename Op::Combining; }) {
    return for_colours<Sample>(second, [op](Sample a, Sample b) { return combined(op, a, b); });
  } else if constexpr (std::is_same_v<Op, Blend>) {
    return blend_routine<Sample>(op, instruction);
  } else if constexpr (std::is_same_v<Op, ChangeDepth>) {
    if (op.to == input.format.depth) return {};
    return with_sample_type(op.to, [&]<class Out>() { return depth_routine<Sample, Out>(); });
  } else if constexpr (std::is_same_v<Op, Gray> && std::is_same_v<Sample, float>) {
    return input.format.alpha ? Routine{} : gray_floats;
  } else {
    return {};
  }
}

}  // namespace

Routine sample_routine(const Instruction& instruction, const Stage& stage) {
  return with_sample_type(stage.input.format.depth, [&]<class Sample>() {
    return std::visit([&](const auto& op) { return routine_for<Sample>(op, instruction, stage); },
                      instruction.op);
  });
}

}  // namespace warplight
