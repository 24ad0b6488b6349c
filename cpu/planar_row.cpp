#include "cpu/planar_row.h"

#include "cpu/routines.h"
#include "cpu/shuffles.h"
#include "cpu/vectorised.h"

namespace warplight {
namespace {

template <class Sample, int Channels>
constexpr bool shuffles = sizeof(Sample) == 1 && Channels > 1;

template <class Sample, int Channels>
WL_VECTORISED void unpack(const Sample* __restrict samples, int first, int count,
                          PlanarRow& __restrict planar) {
  samples += first * Channels;
  for (int i = first; i < count; ++i, samples += Channels)
    planar.set(i, load_samples(samples, Channels));
}

template <class Sample, int Channels>
WL_VECTORISED void pack(const PlanarRow& __restrict planar, int first, int count,
                        Sample* __restrict samples) {
  samples += first * Channels;
  for (int i = first; i < count; ++i, samples += Channels) {
    const Pixel pixel = planar.get(i);
    for (int c = 0; c < Channels; ++c) samples[c] = to_sample<Sample>(pixel.channel(c));
  }
}

template <bool Colour, class Op>
WL_VECTORISED void apply(Op op, Site site, const PlanarRow* __restrict others, int count,
                         PlanarRow& __restrict planar) {
  for (int i = 0; i < count; ++i, ++site.x) {
    if constexpr (ReadsSecondImage<Op>) site.other = others[0].get(i);
    if constexpr (ReadsMask<Op>) site.mask = others[1].r[i];
    planar.set(i, apply_op(op, planar.get(i), site, Colour));
  }
}

WL_VECTORISED void round_colours(PlanarRow& planar, int count, float full) {
  for (int i = 0; i < count; ++i) {
    planar.r[i] = round_sample(planar.r[i], full);
    planar.g[i] = round_sample(planar.g[i], full);
    planar.b[i] = round_sample(planar.b[i], full);
  }
}

}  // namespace

void PlanarRow::load(const Rows& piece) {
  with_layout(piece, [&]<class Sample, int Channels>() {
    const auto* samples = reinterpret_cast<const Sample*>(piece.data);
    const int count = piece.window.width;
    int done = 0;
    if constexpr (shuffles<Sample, Channels>)
      done = shuffle_unpack(samples, Channels, count, *this);
    unpack<Sample, Channels>(samples, done, count, *this);
  });
}

void PlanarRow::store(const Rows& piece) const {
  with_layout(piece, [&]<class Sample, int Channels>() {
    auto* samples = reinterpret_cast<Sample*>(piece.data);
    const int count = piece.window.width;
    int done = 0;
    if constexpr (shuffles<Sample, Channels>) done = shuffle_pack(*this, Channels, count, samples);
    pack<Sample, Channels>(*this, done, count, samples);
  });
}

void PlanarRow::run(const Instruction& instruction, const Places& places, Rect piece) {
  const Site site = instruction.site(piece.x, piece.y);
  const auto* curves = std::get_if<Curves>(&instruction.op);
  constexpr int few_points = 8;
  if (curves != nullptr && curves->count <= few_points && instruction.output.colour)
    return apply<true>(ShortCurve<few_points>{*curves}, site, nullptr, piece.width, *this);
  visit_op(instruction.op, [&]<class Op>(const Op& op) {
    if constexpr (ReadsSecondImage<Op>) {
      std::array<PlanarRow, ReadsMask<Op> ? 2 : 1> others;
      for (std::size_t i = 0; i < others.size(); ++i)
        others[i].load(places.at(instruction.wiring.others.at(i)).part(piece));
      apply<true>(op, site, others.data(), piece.width, *this);
    } else if (PerSample<Op> && !instruction.output.colour) {
      apply<false>(op, site, nullptr, piece.width, *this);
    } else {
      apply<true>(op, site, nullptr, piece.width, *this);
    }
  });
}

Routine planar_routine(std::vector<Instruction> instructions) {
  return [instructions = std::move(instructions)](const Rows& from, const Rows& to,
                                                  const Places& places) {
    PlanarRow planar;
    for (int x = to.window.x; x < to.window.right(); x += PlanarRow::capacity) {
      const Rect piece{x, to.window.y, std::min(PlanarRow::capacity, to.window.right() - x), 1};
      if (from.data != nullptr) planar.load(from.part(piece));
      for (const Instruction& instruction : instructions) {
        planar.run(instruction, places, piece);
        // The last is rounded as it is stored.
        if (&instruction != &instructions.back() && instruction.output.depth != Depth::f32) {
          round_colours(planar, piece.width, instruction.output.full());
        }
      }
      planar.store(to.part(piece));
    }
  };
}

}  // namespace warplight
