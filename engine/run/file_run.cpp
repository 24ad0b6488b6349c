#include "engine/run/file_run.h"

#include "engine/run/coded_run.h"
#include "engine/run/overlapped_run.h"

namespace warplight {
namespace {

class FileRunner {
 public:
  FileRunner(const FileJob& job, const Lend& lend)
      : job_(job),
        lend_(lend),
        tries_codec_(job.expects_codec && job.strips == 0),
        encodes_(tries_codec_ && suits_codec(job.plan.output(), job.output, job.save)),
        is_decoded_(job.reader == nullptr) {}

  FileRun run();

 private:
  /// Adds the time since the last call to one phase.
  void count(double FileRun::*phase) {
    const double now = now_ms();
    run_.*phase += now - std::exchange(counted_ms_, now);
  }
  void borrow(const std::function<void(Streamer&)>& work);
  void on_device(Streamer& streamer, const CodedImage* coded);
  void decode();
  void through_the_host(Streamer& streamer);

  FileJob job_;
  const Lend& lend_;
  bool tries_codec_;
  bool encodes_;
  bool is_decoded_;
  enum class Result { none, pixels, bytes, saved } result_ = Result::none;
  std::string bytes_;
  FileRun run_;
  double counted_ms_ = now_ms();
};

void FileRunner::borrow(const std::function<void(Streamer&)>& work) {
  lend_([&](Streamer& streamer) {
    count(&FileRun::wait_ms);
    work(streamer);
    count(&FileRun::compute_ms);
  });
}

void FileRunner::on_device(Streamer& streamer, const CodedImage* coded) {
  if ((coded == nullptr || !encodes_) && job_.before_streaming) job_.before_streaming(streamer);
  std::optional<CodedRun> run = run_coded(
      streamer,
      {job_.plan, coded, job_.source, encodes_ ? job_.output : "", job_.result, job_.save});
  if (!run) return;
  if (coded != nullptr) job_.source.metadata = coded->metadata;
  result_ = encodes_ ? Result::bytes : Result::pixels;
  bytes_ = std::move(run->encoded.bytes);
  run_.writing_notices = std::move(run->encoded.notices);
  run_.decode_ms += run->decode_ms;
  run_.encode_ms += run->encode_ms;
  counted_ms_ += run->decode_ms + run->encode_ms;
}

void FileRunner::decode() {
  if (std::exchange(is_decoded_, true)) return;
  job_.source = job_.reader->decode_into(job_.source, job_.save.stop);
  count(&FileRun::decode_ms);
}

void FileRunner::through_the_host(Streamer& streamer) {
  if (job_.alone && job_.strips == 0 && streamer.backend().kind() == BackendKind::cpu) {
    if (is_decoded_) job_.reader = nullptr;
    run_.writing_notices = run_overlapped(job_, streamer);
    result_ = Result::saved;
    return;
  }
  decode();
  if (encodes_) on_device(streamer, nullptr);
  if (result_ != Result::none) return;
  if (job_.before_streaming) job_.before_streaming(streamer);
  streamer.render({job_.source, job_.plan}, job_.result.rows(), job_.save.stop, job_.strips);
  result_ = Result::pixels;
}

FileRun FileRunner::run() {
  bool waits_for_gpu = job_.expects_codec;
  if (const auto coded = tries_codec_ && !is_decoded_ ? job_.reader->coded() : std::nullopt) {
    count(&FileRun::decode_ms);
    borrow([&](Streamer& streamer) { on_device(streamer, &*coded); });
    waits_for_gpu = false;
  }
  if (result_ == Result::none) {
    // The host decodes while a GPU starts, or while other files have the streamers.
    if (waits_for_gpu || !job_.alone) decode();
    borrow([&](Streamer& streamer) { through_the_host(streamer); });
  }
  throw_if_stopped(job_.save.stop);
  job_.result.metadata = job_.source.metadata;
  if (result_ == Result::bytes) save_bytes(bytes_, job_.output, job_.save);
  if (result_ == Result::pixels)
    run_.writing_notices = save_image(job_.result, job_.output, job_.save);
  count(&FileRun::encode_ms);
  run_.reading_notices = reading_notices(job_.source);
  return run_;
}

}  // namespace

FileRun run_file(const FileJob& job, const Lend& lend) { return FileRunner(job, lend).run(); }

}  // namespace warplight
