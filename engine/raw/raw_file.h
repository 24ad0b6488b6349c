#pragma once

#include <libraw.h>

#include <atomic>

#include "engine/files/formats/reading.h"

namespace warplight {

/// A camera RAW, open in LibRaw. Every failure is an Error that names the file and the cause.
class RawFile final : public LibRaw {
 public:
  /// Reads the header.
  explicit RawFile(InputFile file);
  RawFile(const RawFile&) = delete;
  RawFile& operator=(const RawFile&) = delete;
  ~RawFile() override { recycle(); }

  [[nodiscard]] const InputFile& file() const { return file_; }
  /// Whether its values take corrections that only LibRaw's own development makes.
  [[nodiscard]] bool needs_corrections() {
    return is_phaseone_compressed() != 0 || is_canon_600() != 0;
  }
  /// Whether a value of 0 marks a dead sample.
  [[nodiscard]] bool marks_dead_samples() const {
    return libraw_internal_data.internal_output_params.zero_is_bad != 0;
  }

  /// Decodes the values. It may add a notice.
  void read_values(std::vector<std::string>& notices, const std::stop_token& stop);
  /// The camera's own JPEG. It has no bytes if there is none.
  InputFile preview();
  /// An Error unless that is LibRaw's code for success.
  void require(int code) const;

 private:
  /// Many of LibRaw's decoders go on past the end of a file, and make noise of what is not there.
  class Stream final : public LibRaw_buffer_datastream {
   public:
    using LibRaw_buffer_datastream::LibRaw_buffer_datastream;
    int read(void* to, std::size_t size, std::size_t count) override;
    int get_char() override;

    std::atomic<std::int64_t> missing_bytes = 0;
  };

  [[noreturn]] void refuse(std::string_view why) const;
  [[noreturn]] void refuse_unknown(const std::string& camera) const;
  void check_camera_is_known();

  InputFile file_;
  Stream stream_;
  std::string doubt_;  ///< A notice, if the camera is not surely known.
};

}  // namespace warplight
