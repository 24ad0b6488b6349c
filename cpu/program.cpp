#include "cpu/program.h"

#include "cpu/routines.h"
#include "cpu/strips.h"

namespace warplight {
namespace {

struct Link {
  Routine routine;
  Shape output;
};

/// The fastest routine that runs a segment by itself, if it is faster than a planar row.
/// `is_planar` says that the pixels are there already.
Routine routine_for(const PassJob& job, const Segment& segment, bool is_planar, Tables& tables) {
  constexpr double look_up_cost = 3;
  const Shape& input = job.pass.stages[segment.first].input;
  const Instruction first = job.instruction(segment.first);
  if (Routine routine = opencv_routine(first, input)) return routine;
  const bool cheap = job.pass.cost(segment) <= look_up_cost * (input.format.colour ? 3 : 1);
  if (is_planar && cheap && segment.table) return {};
  if (segment.count == 1) {
    if (Routine routine = sample_routine(first, input)) return routine;
  }
  // A table must have fewer entries than there are pixels.
  const auto pixels = static_cast<float>(job.output.region().size().area());
  return segment.table && pixels > input.format.full() ? table_routine(job.pass, segment, tables)
                                                       : Routine{};
}

std::vector<Link> link_program(const PassJob& job, Tables& tables) {
  std::vector<Link> links;
  std::vector<Instruction> waiting;
  const auto flush = [&](const Shape& output) {
    if (!waiting.empty()) links.push_back({planar_routine(std::exchange(waiting, {})), output});
  };
  for (const Segment& segment : job.pass.segments) {
    const Stage& stage = job.pass.stages[segment.first];
    if (Routine routine = routine_for(job, segment, !waiting.empty(), tables)) {
      flush(stage.input);
      links.push_back({std::move(routine), stage.output});
    } else {
      for (std::size_t i = 0; i < segment.count; ++i) {
        waiting.push_back(job.instruction(segment.first + i));
      }
    }
  }
  flush(job.pass.output());
  return links;
}

}  // namespace

void run_program(const PassJob& job, Tables& tables) {
  constexpr int piece_pixels = 8192;
  constexpr std::size_t piece_bytes = piece_pixels * sizeof(Pixel);
  const std::vector<Link> links = link_program(job, tables);
  for_each_strip(job, 0, [&](Rect strip) {
    const Buffer between = links.size() > 1 ? allocate_host_memory(2 * piece_bytes) : Buffer();
    for (int y = strip.y; y < strip.bottom(); ++y) {
      for (int x = strip.x; x < strip.right(); x += piece_pixels) {
        const Rect piece{x, y, std::min(piece_pixels, strip.right() - x), 1};
        Rows from = job.input.part(piece);
        for (std::size_t i = 0; i + 1 < links.size(); ++i) {
          Rows to = packed_rows(links[i].output, piece);
          to.data = between.get() + i % 2 * piece_bytes;
          links[i].routine(from, to);
          from = to;
        }
        links.back().routine(from, job.output.rows.part(piece));
      }
    }
  });
}

}  // namespace warplight
