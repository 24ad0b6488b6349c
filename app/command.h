#pragma once

#include <optional>
#include <string>

#include "engine/code/trust.h"
#include "engine/files/image_file.h"
#include "engine/run/streamer.h"

// What each subcommand is given once the command line has been parsed, and what it does with it.
namespace warplight {

enum ExitStatus {
  exit_done = 0,
  exit_some_failed = 1,
  exit_bad_input = 2,
  exit_backend_failed = 3
};

/// At most one of the three is given.
struct ChainSource {
  std::optional<std::string> text;
  std::optional<std::string> file;
  std::optional<std::string> preset;
  bool trusted = false;  ///< `--trust` is given.

  [[nodiscard]] bool given() const { return text || file || preset; }
  /// The empty chain if none is given.
  [[nodiscard]] Chain load() const;
  [[nodiscard]] Trust trust() const {
    return trusted ? Trust::granted : text ? Trust::typed : Trust::remembered;
  }
};

/// How files with no header are laid out.
struct RawArguments {
  std::string size;
  std::string type;
  std::size_t pitch = 0;
};

struct JobArguments {
  std::string image;
  RawArguments raw;
  ChainSource chain;
  std::string backend = "auto";
  GpuOptions gpu_options;
  int strips = 0;   ///< 0 is as many as suit.
  int threads = 0;  ///< 0 is all of them.
  bool no_fuse = false;

  [[nodiscard]] BackendChoice backend_choice() const;
  /// Those that are given of the image, the chain's file and the files that its steps name.
  [[nodiscard]] std::vector<std::string> inputs(const Chain& steps) const;
  [[nodiscard]] Fusion fusion() const { return no_fuse ? Fusion::off : Fusion::on; }
};

struct OutputArguments {
  std::string path;
  SaveOptions save;
  bool overwrite = false;
};

struct ApplyArguments {
  OutputArguments output;
  std::string json;
  std::string csv;
  bool verbose = false;
};

struct BatchArguments {
  std::vector<std::string> inputs;
  std::string format;
  std::string csv;
  bool saved = false;
  OutputArguments output;
};

struct ProfileArguments {
  std::vector<std::string> images;
  std::vector<std::string> views;
  std::string sweep;
  std::string json;
  std::string csv;
  std::string trace;
  std::string chart;
  std::string baseline;
  bool warm_cache = false;
  bool overwrite = false;
};

struct CompareArguments {
  std::optional<std::string> backends;
  std::optional<std::string> against;
  std::optional<double> tolerance;
  std::string diff;
  std::string json;
  bool ignore_alpha = false;
  bool overwrite = false;
};

struct CheckArguments {
  int step = 0;  ///< From 1. 0 is the last that runs code.
  int device = 0;
  std::vector<std::string> sweeps;
  std::string json;
  std::string chart;
  std::string marks;
  bool sanitize = false;
  bool overwrite = false;
};

struct OpsArguments {
  std::string name;
  std::string json;
  bool markdown = false;
  bool overwrite = false;
};

int edit_command(const JobArguments& job, char* program);
int apply_command(const JobArguments& job, const ApplyArguments& arguments);
/// What `apply` does where either end is a stream of frames. The chain's files have been loaded.
int stream_command(const JobArguments& job, const ApplyArguments& arguments, const Chain& given);
/// Whether `apply` says that it ran on the CPU for want of a GPU. A computer with no driver has
/// none to miss.
bool tells_of_fallback(const ApplyArguments& arguments);
/// What the user may have meant to ask `apply` for.
std::vector<std::string> apply_notices(const JobArguments& job, const ApplyArguments& arguments,
                                       const Chain& chain);
int batch_command(const JobArguments& job, const BatchArguments& arguments);
int profile_command(const JobArguments& job, const ProfileArguments& arguments, char* program);
int compare_command(const JobArguments& job, const CompareArguments& arguments);
int check_command(const JobArguments& job, const CheckArguments& arguments, char* program);
int ops_command(const OpsArguments& arguments);
int doctor_command(char* program);

/// One line on standard error, whatever a file's name holds.
void say(std::string_view message);
void say_each(const std::vector<std::string>& notices);
/// To a file, or for "-" to standard output. A failed write is an Error either way.
void write_report(const std::string& destination, std::string_view text);
/// An Error if both name one file that exists.
void refuse_same_file(const std::string& input, const std::string& output, std::string_view cure);

}  // namespace warplight
