#pragma once

#include "engine/batch/batch_files.h"
#include "engine/code/trust.h"
#include "engine/files/image_file.h"
#include "engine/run/streamer.h"

namespace warplight {

/// In the output folder.
constexpr std::string_view usual_table_name = "measurements.csv";

struct BatchOptions {
  BackendChoice backend;
  /// Gives the processors, once the backend is known.
  std::function<std::vector<Processor>(BackendKind)> processors = [](BackendKind kind) {
    return processors_for(kind);
  };
  Fusion fusion = Fusion::on;
  int strips = 0;
  SaveOptions save = {};
  bool overwrite = false;  ///< Writes every output, whatever is there.
  /// Where the tables of chains that measure go, as one CSV. Their images are never skipped, since
  /// their rows would then be missing.
  std::string table = {};
  /// Each image first gets the chain that is saved beside it.
  bool saved = false;
  Trust saved_trust = Trust::remembered;  ///< Of the code in those chains.
  /// With `saved`, an image that gets this chain instead, as the one that is being edited does.
  std::optional<std::pair<std::filesystem::path, Chain>> being_edited = {};
  int threads = 0;              ///< Files at once. 0 is one for each core.
  std::size_t host_memory = 0;  ///< For all of them together. 0 is half of the computer's.
  /// Whether to decode into pinned memory. By default, where there are files enough to pay for it.
  std::optional<bool> pinned = {};
};

struct BatchProgress {
  [[nodiscard]] int unwritten() const { return left_alone + failed; }
  [[nodiscard]] int finished() const { return written + skipped + unwritten(); }

  int total = 0;
  int written = 0;
  int skipped = 0;     ///< Their outputs are up to date.
  int left_alone = 0;  ///< Their outputs are not a batch's to replace.
  int failed = 0;
  std::int64_t pixels_written = 0;  ///< Of the inputs.
  std::int64_t pixels_left = 0;
  double elapsed_ms = 0;

  /// Added over the threads. Waiting is for a free device, and for it to start.
  double decode_ms = 0;
  double wait_ms = 0;
  double compute_ms = 0;
  double encode_ms = 0;
};

/// Its calls come from the batch's threads, one at a time.
struct BatchListener {
  /// `reason` is empty unless the backend was `auto`.
  std::function<void(BackendKind backend, const std::string& reason)> started;
  std::function<void(const BatchFile& file, const BatchProgress& progress)> written;
  /// A file that failed or was left alone, something that a file lost, or a device that was
  /// dropped.
  std::function<void(const std::string& line, const BatchProgress& progress)> notice;
};

/// Makes the folder of the outputs. It is an Error if one of them would replace anything that the
/// batch reads, which includes `others`.
void prepare_outputs(const std::vector<BatchFile>& files, const Chain& chain,
                     const BatchOptions& options, const std::filesystem::path& folder,
                     std::vector<std::string> others = {});

/// Runs a chain, whose files have been loaded, on every file. Each thread takes a file from
/// decoding to writing, so all phases overlap, and memory is bounded by the threads. An output that
/// is up to date is skipped, and a bad file is reported. It is an Error only if the backend fails,
/// and Cancelled if stopped.
BatchProgress run_batch(const std::vector<BatchFile>& files, const Chain& chain,
                        const BatchOptions& options, const BatchListener& listener,
                        const std::stop_token& stop = {});

}  // namespace warplight
