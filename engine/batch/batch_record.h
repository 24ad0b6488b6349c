#pragma once

#include <map>

#include "core/chain/chain.h"
#include "core/plan/backend.h"
#include "engine/batch/batch_files.h"
#include "engine/files/image_file.h"

namespace warplight {

/// An output that a batch may not replace unasked.
class LeftAlone : public Error {
 public:
  using Error::Error;
};

/// What batches have written into some folders, and from what. Each folder has a hidden file of
/// digests, a line for each output, so it holds no name or path. Any thread may use it.
class BatchRecord {
 public:
  static constexpr std::string_view file_name = ".warplight-batch";

  explicit BatchRecord(const std::vector<BatchFile>& files);

  /// Whether the output is what would be written now: on `backend`, if one is named. LeftAlone if
  /// a batch did not write it as it is, or made it of another image.
  [[nodiscard]] bool is_current(const BatchFile& file, const std::string& recipe,
                                std::optional<BackendKind> backend) const;
  /// `input` is the digest of the input from before it was read, and `written` is about to become
  /// the output. In that order, no stop leaves an output without its line.
  void add(const BatchFile& file, const std::string& input, const std::string& recipe,
           BackendKind backend, const std::filesystem::path& written) const;

 private:
  struct Origin {
    std::string place;
    std::string input;
    std::string recipe;
    std::string backend;
  };

  /// By the output's folder, and the digest of its name and content.
  std::map<std::filesystem::path, std::multimap<std::string, Origin>> folders_;
};

/// A digest of all but the image that decides an output.
std::string recipe_of(Chain chain, const SaveOptions& options);

/// Of a file's content, or of a `sample:` name.
std::string digest_of_file(const std::filesystem::path& path);

}  // namespace warplight
