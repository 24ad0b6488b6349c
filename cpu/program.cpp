#include "cpu/program.h"

#include "cpu/routines.h"
#include "cpu/strips.h"

namespace warplight {
namespace {

/// Instructions that run from one piece of packed pixels to another.
struct Link {
  Routine routine;
  const Stage* first;
  const Stage* last;
  bool by_place = false;   ///< Its result may depend on where a pixel lies in its row.
  std::size_t buffer = 0;  ///< That it writes, unless it is the program's last.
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
  // A planar row holds floats anyway.
  const bool only_scales = segment.count == 1 && std::holds_alternative<ChangeDepth>(first.op);
  if (only_scales && (is_planar || &segment != &job.pass.segments.back())) return {};
  if (segment.count == 1) {
    if (Routine routine = sample_routine(first, job.pass.stages[segment.first])) return routine;
  }
  // A table must have fewer entries than there are pixels.
  const auto pixels = static_cast<float>(job.output.region().size().area());
  return segment.table && pixels > input.format.full() ? table_routine(job.pass, segment, tables)
                                                       : Routine{};
}

std::vector<Link> link_program(const PassJob& job, Tables& tables) {
  std::vector<Link> links;
  std::vector<Instruction> waiting;
  const auto flush_before = [&](const Stage* end) {
    if (waiting.empty()) return;
    const Stage* first = end - waiting.size();
    const Routine mix = colour_routine(waiting, first->input.format);
    links.push_back({mix ? mix : planar_routine(waiting), first, end - 1, !mix});
    waiting.clear();
  };
  for (const Segment& segment : job.pass.segments) {
    const Stage* first = &job.pass.stages[segment.first];
    const Stage* last = first + segment.count - 1;
    if (first->wiring.load != Wiring::none || first->inputs.empty()) flush_before(first);
    if (Routine routine = routine_for(job, segment, !waiting.empty(), tables)) {
      flush_before(first);
      // A float's gamma has two methods, and chooses one for all that it is given at once.
      const bool chooses = std::holds_alternative<Gamma>(first->instruction().op) &&
                           first->input.format.depth == Depth::f32;
      links.push_back({std::move(routine), first, last, chooses});
    } else {
      for (std::size_t i = 0; i < segment.count; ++i) {
        waiting.push_back(job.instruction(segment.first + i));
      }
    }
    if (last->wiring.keep != Wiring::none) flush_before(last + 1);
  }
  flush_before(&job.pass.stages.back() + 1);
  return links;
}

/// Gives each link a buffer that holds neither a slot nor the result before it. Returns how many.
std::size_t share_buffers(std::vector<Link>& links) {
  std::map<int, std::size_t> taken;  // By slot, where `none` is the last result.
  std::size_t count = 0;
  for (Link& link : std::span(links).first(links.size() - 1)) {
    while (std::ranges::any_of(taken, [&](const auto& one) { return one.second == link.buffer; }))
      ++link.buffer;
    taken[Wiring::none] = taken[link.last->wiring.keep] = link.buffer;
    count = std::max(count, link.buffer + 1);
  }
  return count;
}

constexpr int piece_pixels = 8192;
constexpr std::size_t piece_bytes = piece_pixels * sizeof(Pixel);

void run_piece(const PassJob& job, const std::vector<Link>& links, std::byte* buffers, Rect piece) {
  Places places;
  for (std::size_t i = 0; i < job.pass.inputs.size(); ++i) {
    // A table is not read by place.
    if (job.input_at(i).window.overlap(piece) == piece) places.at(i) = job.input_at(i).part(piece);
  }
  Rows from;
  for (const Link& link : links) {
    if (link.first->inputs.empty()) from = {};
    if (link.first->wiring.load != Wiring::none) from = places.at(link.first->wiring.load);
    if (&link == &links.back()) return link.routine(from, job.output.rows.part(piece), places);
    Rows to = packed_rows(link.last->output, piece);
    to.data = buffers + link.buffer * piece_bytes;
    link.routine(from, to, places);
    if (link.last->wiring.keep != Wiring::none) places.at(link.last->wiring.keep) = to;
    from = to;
  }
}

/// Whether the job is one routine between rows that have no gaps. A strip can then be given to it
/// as one long row, and short rows do not each pay for its start.
bool runs_on_without_gaps(const PassJob& job, const std::vector<Link>& links) {
  const Rect region = job.output.region();
  const auto has_no_gaps = [&](const Rows& rows) {
    return std::cmp_equal(rows.pitch, region.width * rows.pixel_bytes());
  };
  return links.size() == 1 && !links.front().by_place && job.pass.inputs.size() == 1 &&
         links.front().first->inputs.size() == 1 && has_no_gaps(job.input) &&
         has_no_gaps(job.output.rows);
}

void run_as_one_row(const PassJob& job, const Link& link, Rect strip) {
  // Some routines go over their result twice, so it must stay in the cache.
  constexpr int most_bytes = 1 << 16;
  const int rows = std::max(most_bytes / (strip.width * job.output.rows.pixel_bytes()), 1);
  for (int y = strip.y; y < strip.bottom(); y += rows) {
    const Rect row{strip.x, y, strip.width * std::min(rows, strip.bottom() - y), 1};
    const auto lengthened = [&](const Rows& whole) {
      Rows part = whole.part(row);
      part.pitch = static_cast<std::ptrdiff_t>(part.row_bytes());
      return part;
    };
    link.routine(lengthened(job.input), lengthened(job.output.rows), {});
  }
}

}  // namespace

void run_program(const PassJob& job, Tables& tables) {
  std::vector<Link> links = link_program(job, tables);
  const std::size_t buffer_count = share_buffers(links);
  const bool has_no_gaps = runs_on_without_gaps(job, links);
  for_each_strip(job, 0, [&](Rect strip) {
    if (has_no_gaps && strip.width == job.output.region().width && strip.width <= piece_pixels)
      return run_as_one_row(job, links.front(), strip);
    const Buffer buffers =
        buffer_count > 0 ? allocate_host_memory(buffer_count * piece_bytes) : Buffer();
    for (int y = strip.y; y < strip.bottom(); ++y) {
      for (int x = strip.x; x < strip.right(); x += piece_pixels)
        run_piece(job, links, buffers.get(), {x, y, std::min(piece_pixels, strip.right() - x), 1});
    }
  });
}

}  // namespace warplight
