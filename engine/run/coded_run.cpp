#include "engine/run/coded_run.h"

namespace warplight {
namespace {

std::optional<CodedRun> run_on(Workspace& workspace, const CodedJob& job) {
  Backend& backend = workspace.backend();
  JpegCodec& codec = *backend.jpeg_codec();
  CodedRun run;
  if (job.coded != nullptr) {
    const double start = now_ms();
    std::optional<OwnedRows> decoded = codec.decode(*job.coded);
    if (!decoded) {
      workspace.finish();
      return std::nullopt;
    }
    workspace.set_resident_source(std::move(*decoded));
    run.decode_ms = now_ms() - start;
  } else {
    workspace.set_source(job.source);
  }
  if (job.output.empty()) {
    run.timeline = workspace.render(job.plan, Target::host(job.result.rows()), job.save.stop);
    return run;
  }
  const OwnedRows result = backend.allocate(job.plan.output(), job.plan.output().bounds());
  run.timeline = workspace.render(job.plan, backend.target_for(result), job.save.stop);
  workspace.set_source({});
  const double start = now_ms();
  run.encoded = encode_image(codec, result.rows,
                             job.coded != nullptr ? job.coded->metadata : job.source.metadata,
                             job.output, job.save);
  run.timeline.append(workspace.finish());
  run.encode_ms = now_ms() - start;
  return run;
}

}  // namespace

std::optional<CodedRun> run_coded(Streamer& streamer, const CodedJob& job) {
  if (streamer.backend().jpeg_codec() == nullptr) return std::nullopt;
  std::optional<CodedRun> run;
  // Coefficients take two bytes a sample. The decoder's are gone before the plan runs, but its
  // image stays.
  constexpr std::size_t encoder_bytes = 7;
  const Backend& backend = streamer.backend();
  const std::size_t codec_bytes = std::max(
      job.coded != nullptr ? backend.image_bytes(job.plan.input(), job.plan.input().bounds()) : 0,
      job.output.empty() ? 0 : encoder_bytes * job.plan.output().size.area());
  streamer.in_one_piece(job.plan, codec_bytes,
                        [&](Workspace& workspace) { run = run_on(workspace, job); });
  return run;
}

Image load_image_with(const GpuOptions& gpu_options, const std::string& source,
                      const std::stop_token& stop) {
  // Below this, libjpeg has finished before a backend has its buffers.
  constexpr std::int64_t worthwhile_pixels = 4'000'000;
  ImageReader reader(source);
  Image image(reader.shape());
  const std::optional<CodedImage> coded =
      reader.shape().size.area() >= worthwhile_pixels ? reader.coded() : std::nullopt;
  if (!coded) return reader.decode_into(image, stop);
  try {
    Streamer streamer(processors_for(BackendKind::cuda, gpu_options));
    const Plan copy = plan_chain({}, image.shape());
    image.metadata = coded->metadata;
    if (run_coded(streamer,
                  {.plan = copy, .coded = &*coded, .result = image, .save = {.stop = stop}}))
      return image;
  } catch (const Error& error) {
    if (error.blame() != Blame::backend) throw;
  }
  return reader.decode_into(image, stop);
}

}  // namespace warplight
