#include "engine/run/file_run.h"

#include "engine/run/coded_run.h"
#include "engine/run/overlapped_run.h"

namespace warplight {
namespace {

class FileRunner {
 public:
  FileRunner(FileJob job, const Lend& lend)
      : job_(std::move(job)),
        lend_(lend),
        tries_codec_(job_.expects_codec && job_.strips == 0),
        encodes_(tries_codec_ && !job_.output.empty() &&
                 suits_codec(job_.plan.output(), job_.output, job_.save)),
        overlaps_(job_.alone && job_.strips == 0 && !job_.output.empty() && can_overlap(job_)) {
    job_.save.planes = stacked_planes(job_.plan);
  }

  FileRun run();

 private:
  enum class Made { nothing, pixels, bytes, file };

  /// Adds the time since the last call to one phase.
  void count(double FileRun::*phase) {
    const double now = now_ms();
    run_.*phase += now - std::exchange(counted_ms_, now);
  }
  Made borrow(const std::function<Made(Streamer&)>& work);
  void make_room_for_result();
  void decode();
  Made with_codec(Streamer& streamer, const CodedImage* coded);
  Made from_the_host(Streamer& streamer);

  FileJob job_;  ///< It has no reader once its source is decoded.
  const Lend& lend_;
  const bool tries_codec_;
  const bool encodes_;
  const bool overlaps_;
  std::string bytes_;
  FileRun run_;
  double counted_ms_ = now_ms();
};

FileRunner::Made FileRunner::borrow(const std::function<Made(Streamer&)>& work) {
  Made made = Made::nothing;
  lend_([&](Streamer& streamer) {
    count(&FileRun::wait_ms);
    made = work(streamer);
    count(&FileRun::compute_ms);
  });
  return made;
}

void FileRunner::make_room_for_result() {
  if (job_.result.empty()) job_.result = Image(job_.plan.output());
}

void FileRunner::decode() {
  if (job_.reader == nullptr) return;
  job_.source = std::exchange(job_.reader, nullptr)->decode_into(job_.source, job_.save.stop);
  count(&FileRun::decode_ms);
}

FileRunner::Made FileRunner::with_codec(Streamer& streamer, const CodedImage* coded) {
  if (!encodes_) make_room_for_result();
  if ((coded == nullptr || !encodes_) && job_.before_streaming) job_.before_streaming(streamer);
  std::optional<CodedRun> run = run_coded(
      streamer,
      {job_.plan, coded, job_.source, encodes_ ? job_.output : "", job_.result, job_.save});
  if (!run) return Made::nothing;
  if (coded != nullptr) job_.source.metadata = coded->metadata;
  bytes_ = std::move(run->encoded.bytes);
  run_.writing_notices = std::move(run->encoded.notices);
  run_.findings = std::move(run->timeline.findings);
  run_.decode_ms += run->decode_ms;
  run_.encode_ms += run->encode_ms;
  counted_ms_ += run->decode_ms + run->encode_ms;
  return encodes_ ? Made::bytes : Made::pixels;
}

FileRunner::Made FileRunner::from_the_host(Streamer& streamer) {
  if (overlaps_ && streamer.backend().kind() == BackendKind::cpu) {
    make_room_for_result();
    run_.writing_notices = run_overlapped(job_, streamer);
    return Made::file;
  }
  decode();
  if (encodes_ && with_codec(streamer, nullptr) == Made::bytes) return Made::bytes;
  make_room_for_result();
  if (job_.before_streaming) job_.before_streaming(streamer);
  run_.findings =
      streamer.render({job_.source, job_.plan}, job_.result.rows(), job_.save.stop, job_.strips)
          .findings;
  return Made::pixels;
}

FileRun FileRunner::run() {
  Made made = Made::nothing;
  bool may_wait = job_.expects_codec;
  if (const auto coded =
          tries_codec_ && job_.reader != nullptr ? job_.reader->coded() : std::nullopt) {
    count(&FileRun::decode_ms);
    made = borrow([&](Streamer& streamer) { return with_codec(streamer, &*coded); });
    may_wait = false;
  }
  if (made == Made::nothing) {
    // The host decodes while a GPU starts, or while other files have the streamers.
    if (may_wait || !overlaps_) decode();
    made = borrow([&](Streamer& streamer) { return from_the_host(streamer); });
  }
  throw_if_stopped(job_.save.stop);
  job_.result.metadata = job_.source.metadata;
  if (made == Made::bytes) save_bytes(bytes_, job_.output, job_.save);
  if (made == Made::pixels && !job_.output.empty())
    run_.writing_notices = save_image(job_.result, job_.output, job_.save);
  count(&FileRun::encode_ms);
  run_.reading_notices = reading_notices(job_.source);
  return run_;
}

}  // namespace

FileRun run_file(const FileJob& job, const Lend& lend) { return FileRunner(job, lend).run(); }

}  // namespace warplight
