#include "engine/profiling/timed_chain.h"

#include "core/chain/links.h"
#include "core/on_exit.h"
#include "engine/comparison/discrepancy.h"
#include "engine/profiling/checks.h"
#include "engine/raw/developing.h"
#include "engine/run/coded_run.h"

namespace warplight {
namespace {

/// The file may have changed, or gone, since the image was read.
bool is_jpeg_of(const std::string& file, const Image& image) try {
  ImageReader reader(file);
  return reader.suits_codec() && reader.shape() == image.shape() &&
         discrepancy_of(reader.decode_into(Image(image.shape())).rows(), image.rows()).differing ==
             0;
} catch (const Error&) {
  return false;
}

}  // namespace

TimedChain::TimedChain(Sampler& sampler, Streamer& streamer, const Image& image, const Chain& chain)
    : sampler_(sampler),
      streamer_(streamer),
      backend_(streamer.backend().kind()),
      chain_(with_previous(fitted_to(chain, image), image)),
      pipeline_{image, plan_chain(chain_, image.shape(), sampler.options().fusion)} {}

std::string TimedChain::title(std::string_view way) const {
  return concat(processor_of(backend_), ", ", way);
}

const TimedChain::HostJob& TimedChain::job_in(Memory memory) {
  if (!jobs_.contains(memory)) {
    HostJob job{pipeline_, {}};
    if (memory == Memory::pinned) {
      job.pipeline.source = streamer_.backend().allocate_host(plan().input());
      copy_rows(pipeline_.source.rows(), job.pipeline.source.rows());
      job.result = streamer_.backend().allocate_host(plan().output());
    } else {
      job.result = Image(plan().output());
    }
    jobs_.emplace(memory, std::move(job));
  }
  poisoned(jobs_.at(memory).result);
  return jobs_.at(memory);
}

Timeline TimedChain::stream(const HostJob& job, int strips) {
  return streamer_.render(job.pipeline, job.result.rows(), sampler_.options().stop, strips);
}

void TimedChain::warm_up(const std::function<Timeline()>& run) {
  const double start = now_ms();
  run();
  warm_up_ms_ = now_ms() - start;
}

void TimedChain::check(const Image& result, std::string_view way) {
  if (checked_.empty()) {
    sampler_.announce(title("checking the result"));
    streamer_.set_timed(false);
    checked_ = checked_result(streamer_, pipeline_.source, chain_, sampler_.options().stop);
  }
  check_same(result, checked_, concat("on ", name_of(backend_), ", ", way, ","));
}

Sampled TimedChain::first_run(int strips) {
  sampler_.announce(title("the first run"));
  const HostJob& job = job_in(Memory::ordinary);
  streamer_.set_timed(true);
  const double start = now_ms();
  Timeline timeline = stream(job, strips);
  const double ms = now_ms() - start;
  timeline.record(SpanKind::release, "release", 0, [&] { streamer_.trim(); });
  check(job.result, "the first time");
  return {Figure::of({ms}), phases_of(timeline.spans)};
}

Sampled TimedChain::streamed(Memory memory, int strips, Spans spans) {
  const char* way = memory == Memory::pinned ? "pinned memory" : "host to host";
  const HostJob& job = job_in(memory);
  const auto run = [&] { return stream(job, strips); };
  streamer_.set_timed(spans == Spans::timed);
  warm_up(run);
  const Sampled sampled = sampler_.sample(title(way), streamer_.backend(), run);
  check(job.result, way);
  return sampled;
}

std::vector<double> TimedChain::in_a_row(int strips, std::size_t most, double budget_ms) {
  sampler_.announce(title("one image after another"));
  const HostJob& job = job_in(Memory::ordinary);
  streamer_.set_timed(false);
  warm_up([&] { return stream(job, strips); });
  std::vector<double> times;
  const double deadline = now_ms() + budget_ms;
  for (double start = now_ms(); times.size() < 2 || (times.size() < most && start < deadline);) {
    stream(job, strips);
    const double end = now_ms();
    times.push_back(end - std::exchange(start, end));
  }
  check(job.result, "in a row");
  return times;
}

Trace TimedChain::trace(std::string name, Memory memory, int strips) {
  sampler_.announce(title("the timeline"));
  const HostJob& job = job_in(memory);
  streamer_.set_timed(true);
  std::vector<Trace> traces(backend_ == BackendKind::cuda ? 7 : 1);
  for (Trace& trace : traces) {
    const double start = now_ms();
    trace.spans = stream(job, strips).spans;
    trace.total_ms = now_ms() - start;
    for (Span& span : trace.spans) {
      span.start_ms -= start;
      span.end_ms -= start;
    }
  }
  check(job.result, "traced");
  std::ranges::sort(traces, {}, &Trace::total_ms);
  Trace& typical = traces[traces.size() / 2];
  typical.name = std::move(name);
  return typical;
}

std::optional<Sampled> TimedChain::from_jpeg_to_jpeg(const std::string& file) {
  const std::filesystem::path output = "result.jpg";
  const SaveOptions save{.stop = sampler_.options().stop};
  if (!is_jpeg_of(file, pipeline_.source) || !suits_codec(plan().output(), output, save) ||
      std::max(plan().output().size.width, plan().output().size.height) > longest_jpeg_side)
    return std::nullopt;
  const HostJob& job = job_in(Memory::ordinary);
  const Image decoded(plan().input());
  std::string bytes;
  const auto on_the_host = [&] {
    Timeline timeline;
    Image result = job.result;
    timeline.record(SpanKind::decode, "libjpeg", decoded.rows().bytes(), [&] {
      result.metadata = ImageReader(file).decode_into(decoded, save.stop).metadata;
    });
    timeline.append(stream({{decoded, plan()}, result}, 1));
    timeline.record(SpanKind::encode, "libjpeg", result.rows().bytes(),
                    [&] { bytes = encode_image(result, output, save).bytes; });
    return timeline;
  };
  const auto on_the_device = [&] {
    Timeline timeline;
    std::optional<CodedImage> coded;
    timeline.record(SpanKind::decode, "JPEG markers, on the host", 0,
                    [&] { coded = ImageReader(file).coded(); });
    std::optional<CodedRun> run;
    if (coded)
      run =
          run_coded(streamer_, {.plan = plan(), .coded = &*coded, .output = output, .save = save});
    bytes = run ? std::move(run->encoded.bytes) : "";
    if (run) timeline.append(run->timeline);
    return timeline;
  };
  streamer_.set_timed(true);
  sampler_.announce(title("from JPEG to JPEG"));
  on_the_host();
  check(job.result, "from its file");
  const std::string expected = bytes;
  const bool on_gpu = backend_ == BackendKind::cuda;
  if (on_gpu) on_the_device();
  if (bytes.empty()) return std::nullopt;
  Sampled sampled = sampler_.sample(title("from JPEG to JPEG"), streamer_.backend(),
                                    [&] { return on_gpu ? on_the_device() : on_the_host(); });
  if (bytes == expected) return sampled;
  throw Error(concat("the JPEG that ", name_of(backend_), " wrote is wrong, so no time is shown"),
              Blame::backend);
}

void TimedChain::note_misfit() {
  sampler_.profile().note(
      concat(to_text(plan().input()),
             " does not fit the GPU's memory whole, so it has no resident times."));
}

std::optional<Sampled> TimedChain::resident(Fusion fusion, Spans spans) try {
  Workspace workspace = sampler_.resident_workspace(backend_, pipeline_.source);
  Backend& backend = workspace.backend();
  backend.set_timed(spans == Spans::timed);
  const Plan plan = this->plan(fusion);
  const OwnedRows owned = backend.allocate(plan.output(), plan.output().bounds());
  const auto run = [&] {
    return workspace.render(plan, backend.target_for(owned), sampler_.options().stop);
  };
  warm_up(run);
  const char* way = fusion == Fusion::on ? "resident" : "step by step";
  Sampled sampled =
      sampler_.sample(title(way), backend, run,
                      spans == Spans::timed ? Sampler::Start::queued : Sampler::Start::idle);
  workspace.release();
  check(fetched(backend, owned), way);
  return sampled;
} catch (const OutOfMemory&) {
  note_misfit();
  return std::nullopt;
}

std::optional<Sampled> TimedChain::shown(Screen& screen, Screen::Way way) try {
  Workspace workspace = sampler_.resident_workspace(backend_, pipeline_.source);
  const OnExit freeing([&] { screen.clear(); });
  const auto run = [&] { return screen.show(way, workspace, plan()); };
  // Two textures take turns.
  run();
  warm_up(run);
  Sampled sampled = sampler_.sample(title("into a texture"), workspace.backend(), run);
  check(screen.read_back(), "in the texture");
  return sampled;
} catch (const OutOfMemory& error) {
  sampler_.profile().note(concat("Presenting is left out: ", error.what(), "."));
  return std::nullopt;
}

}  // namespace warplight
