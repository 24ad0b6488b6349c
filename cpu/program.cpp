#include "cpu/program.h"

#include "cpu/lanes.h"
#include "cpu/mat.h"
#include "cpu/strips.h"

namespace warplight {
namespace {

/// Turns one piece of packed pixels into another.
using Routine = std::function<void(const Rows& from, const Rows& to)>;

struct Link {
  Routine routine;
  Shape output;
};

template <class Sample>
void look_up(const Sample* __restrict table, const Rows& from, const Rows& to) {
  constexpr std::size_t entries = std::size_t{1} << (8 * sizeof(Sample));
  const auto* __restrict in = reinterpret_cast<const Sample*>(from.data);
  auto* __restrict out = reinterpret_cast<Sample*>(to.data);
  const std::size_t channels = from.channels;
  const std::size_t samples = from.window.width * channels;
  if (channels == 1) {
    for (std::size_t i = 0; i < samples; ++i) out[i] = table[in[i]];
    return;
  }
  for (std::size_t i = 0; i < samples; i += channels) {
    out[i] = table[in[i]];
    out[i + 1] = table[entries + in[i + 1]];
    out[i + 2] = table[2 * entries + in[i + 2]];
    if (channels == 4) out[i + 3] = in[i + 3];
  }
}

template <class Sample>
Routine table_routine(const Pass& pass, const Segment& segment, Tables& tables) {
  constexpr std::size_t most_kept = 32;
  const Format format = pass.stages[segment.first].input.format;
  if (tables.size() > most_kept) tables.clear();
  std::shared_ptr<const void>& table = tables[pass.table_key(segment)];
  if (!table) {
    const auto entries = std::make_shared<std::vector<Sample>>(
        tabulate<Sample>(pass, segment, format.channels() == 1 ? 1 : 3));
    table = std::shared_ptr<const void>(entries, entries->data());
  }
  return [table](const Rows& from, const Rows& to) {
    look_up(static_cast<const Sample*>(table.get()), from, to);
  };
}

/// OpenCV's own loop, where it has one that gives the definition's very bits.
Routine opencv_routine(const Instruction& instruction, const Shape& input) {
  if (input.format.alpha) return {};
  const Rows& second = instruction.operand;
  const auto same_layout = [&](const auto* op) {
    return op != nullptr && op->covered == input.bounds() && second.shape.format == input.format;
  };
  if (std::holds_alternative<Gray>(instruction.op) && input.format.depth != Depth::f32) {
    return [](const Rows& from, const Rows& to) {
      cv::cvtColor(mat_of(from), mat_of(to), cv::COLOR_RGB2GRAY);
    };
  }
  if (same_layout(std::get_if<Add>(&instruction.op))) {
    return [second](const Rows& from, const Rows& to) {
      cv::add(mat_of(from), mat_of(second.part(from.window)), mat_of(to));
    };
  }
  if (same_layout(std::get_if<Subtract>(&instruction.op))) {
    return [second](const Rows& from, const Rows& to) {
      cv::subtract(mat_of(from), mat_of(second.part(from.window)), mat_of(to));
    };
  }
  return {};
}

Routine lanes_routine(std::vector<Instruction> instructions) {
  return [instructions = std::move(instructions)](const Rows& from, const Rows& to) {
    Lanes lanes;
    for (int x = from.window.x; x < from.window.right(); x += Lanes::capacity) {
      const Rect piece{x, from.window.y, std::min(Lanes::capacity, from.window.right() - x), 1};
      lanes.load(from.part(piece));
      for (const Instruction& instruction : instructions) lanes.run(instruction, piece);
      lanes.store(to.part(piece));
    }
  };
}

/// A table pays where it has fewer entries than there are pixels, and stands for more work than the
/// vector unit does in the time of one look-up. It gives the same bits either way.
bool table_pays(const PassJob& job, const Segment& segment) {
  constexpr double look_up_cost = 3;
  const Format format = job.pass.stages[segment.first].input.format;
  return segment.table && job.pass.arithmetic(segment) > look_up_cost * (format.colour ? 3 : 1) &&
         static_cast<float>(job.output.region().size().area()) > format.full();
}

std::vector<Link> link_program(const PassJob& job, Tables& tables) {
  std::vector<Link> links;
  std::vector<Instruction> waiting;
  const auto flush = [&](const Shape& output) {
    if (!waiting.empty()) links.push_back({lanes_routine(std::exchange(waiting, {})), output});
  };
  for (const Segment& segment : job.pass.segments) {
    const Stage& stage = job.pass.stages[segment.first];
    Routine routine;
    if (table_pays(job, segment)) {
      routine = stage.input.format.depth == Depth::u8
                    ? table_routine<std::uint8_t>(job.pass, segment, tables)
                    : table_routine<std::uint16_t>(job.pass, segment, tables);
    } else if (!segment.table) {
      routine = opencv_routine(job.instruction(segment.first), stage.input);
    }
    if (routine) {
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
    const Buffer between = allocate_host_memory(2 * piece_bytes);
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
