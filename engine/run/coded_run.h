#pragma once

#include "core/jpeg/codec.h"
#include "engine/files/image_file.h"
#include "engine/run/streamer.h"

namespace warplight {

/// A plan's run on a device that also decodes its source, encodes its result, or does both.
struct CodedJob {
  const Plan& plan;
  const CodedImage* coded = nullptr;
  Image source = {};  ///< If it is not coded.
  /// The result is encoded for this file, which must suit a codec. Without one it goes to `result`.
  std::filesystem::path output = {};
  Image result = {};
  SaveOptions save = {};
};

struct CodedRun {
  EncodedImage encoded;
  Timeline timeline;
  double decode_ms = 0;
  double encode_ms = 0;
};

/// Nothing if the backend has no codec, if that declines the file, or if the job does not fit.
std::optional<CodedRun> run_coded(Streamer& streamer, const CodedJob& job);

/// As `load_image`, but a large JPEG is decoded on the GPU, if that works.
Image load_image_with(const GpuOptions& gpu_options, const std::string& source,
                      const std::stop_token& stop = {});

}  // namespace warplight
