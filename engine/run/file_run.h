#pragma once

#include "engine/files/image_file.h"
#include "engine/run/streamer.h"

namespace warplight {

/// One image's way through a plan to a file.
struct FileJob {
  const Plan& plan;  ///< From `plan_for_file`.
  /// With a reader, the source is only room for its pixels. Neither it nor the room for the result
  /// is touched unless the pixels pass through the host.
  ImageReader* reader = nullptr;
  Image source = {};
  Image result = {};                  ///< Without one, it is allocated when it is needed.
  std::filesystem::path output = {};  ///< Without one, only the findings are wanted.
  SaveOptions save = {};
  int strips = 0;  ///< With any but 0, the pixels pass through the host.
  /// Whether the streamer is likely to have a codec, which is then worth waiting for.
  bool expects_codec = true;
  /// No other file shares the cores, so on `cpu` its decoding, running and encoding overlap.
  bool alone = true;
  /// Is called before pixels cross between the host's images and that streamer.
  std::function<void(Streamer&)> before_streaming = {};
};

struct FileRun {
  std::vector<std::string> reading_notices;
  std::vector<std::string> writing_notices;
  std::vector<Finding> findings;
  /// Where phases overlap, all of their time counts as computing.
  double decode_ms = 0;
  double wait_ms = 0;
  double compute_ms = 0;
  double encode_ms = 0;
};

/// Waits for a streamer, and runs `work` with it.
using Lend = std::function<void(const std::function<void(Streamer&)>& work)>;

/// JPEG is decoded and encoded on the streamer's device where it can be, and anything else on the
/// host, which gives the same file. A streamer is held only while it is at work.
FileRun run_file(const FileJob& job, const Lend& lend);

}  // namespace warplight
