#include "cpu/lanes.h"

#include "cpu/strips.h"

namespace warplight {
namespace {

template <class Function>
void with_layout(const Rows& rows, Function function) {
  with_sample_type(rows.shape.format.depth, [&]<class Sample>() {
    if (rows.channels == 1) function.template operator()<Sample, 1>();
    if (rows.channels == 3) function.template operator()<Sample, 3>();
    if (rows.channels == 4) function.template operator()<Sample, 4>();
  });
}

template <class Sample, int Channels>
WL_VECTORISED void unpack(const Sample* __restrict samples, int count, Lanes& __restrict lanes) {
  for (int i = 0; i < count; ++i, samples += Channels)
    lanes.set(i, load_samples(samples, Channels));
}

template <class Sample, int Channels>
WL_VECTORISED void pack(const Lanes& __restrict lanes, int count, Sample* __restrict samples) {
  for (int i = 0; i < count; ++i, samples += Channels) {
    const Pixel pixel = lanes.get(i);
    for (int c = 0; c < Channels; ++c) samples[c] = static_cast<Sample>(pixel.channel(c));
  }
}

template <bool Colour, class Op>
WL_VECTORISED void apply(Op op, Site site, const Lanes* __restrict other, int count,
                         Lanes& __restrict lanes) {
  for (int i = 0; i < count; ++i, ++site.x) {
    if constexpr (ReadsSecondImage<Op>) site.other = other->get(i);
    lanes.set(i, apply_op(op, lanes.get(i), site, Colour));
  }
}

WL_VECTORISED void round_colours(Lanes& lanes, int count, float full) {
  for (int i = 0; i < count; ++i) {
    lanes.r[i] = round_sample(lanes.r[i], full);
    lanes.g[i] = round_sample(lanes.g[i], full);
    lanes.b[i] = round_sample(lanes.b[i], full);
  }
}

}  // namespace

void Lanes::load(const Rows& piece) {
  with_layout(piece, [&]<class Sample, int Channels>() {
    unpack<Sample, Channels>(reinterpret_cast<const Sample*>(piece.data), piece.window.width,
                             *this);
  });
}

void Lanes::store(const Rows& piece) const {
  with_layout(piece, [&]<class Sample, int Channels>() {
    pack<Sample, Channels>(*this, piece.window.width, reinterpret_cast<Sample*>(piece.data));
  });
}

void Lanes::run(const Instruction& instruction, Rect piece) {
  const Site site = instruction.site(piece.x, piece.y);
  visit_op(instruction.op, [&]<class Op>(const Op& op) {
    if constexpr (ReadsSecondImage<Op>) {
      Lanes other;
      other.load(instruction.operand.part(piece));
      apply<true>(op, site, &other, piece.width, *this);
    } else if (PerSample<Op> && !instruction.output.colour) {
      apply<false>(op, site, nullptr, piece.width, *this);
    } else {
      apply<true>(op, site, nullptr, piece.width, *this);
    }
  });
  const Format output = instruction.output;
  if (output.depth != Depth::f32) round_colours(*this, piece.width, output.full());
}

}  // namespace warplight
