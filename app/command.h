#pragma once

#include <optional>
#include <string>

#include "core/chain.h"
#include "engine/backends.h"

// What each subcommand is given once the command line has been parsed, and what it does with it.
namespace warplight {

enum ExitStatus { exit_done = 0, exit_bad_input = 2, exit_backend_failed = 3 };

/// At most one of the three is given.
struct ChainSource {
  std::optional<std::string> text;
  std::optional<std::string> file;
  std::optional<std::string> preset;

  [[nodiscard]] bool given() const { return text || file || preset; }
  /// The empty chain if none is given.
  [[nodiscard]] Chain load() const;
};

struct JobArguments {
  std::string image;
  ChainSource chain;
  std::string backend = "auto";
  int strips = 1;
  int threads = 0;  ///< 0 is all of them.
  bool no_fuse = false;

  [[nodiscard]] BackendChoice backend_choice() const;
};

struct ApplyArguments {
  std::string output;
  std::string depth;
  int quality = 92;
  bool strip_metadata = false;
  bool overwrite = false;
};

struct ProfileArguments {
  std::string json;
  bool warm_cache = false;
};

struct OpsArguments {
  std::string name;
  std::string json;
  bool markdown = false;
};

int edit_command(const JobArguments& job, char* program);
int apply_command(const JobArguments& job, const ApplyArguments& arguments);
int profile_command(const JobArguments& job, const ProfileArguments& arguments);
int ops_command(const OpsArguments& arguments);
int doctor_command(char* program);

/// One line on standard error, whatever a file's name holds.
void say(std::string_view message);
/// To a file, or for "-" to standard output. A failed write is an Error either way.
void write_report(const std::string& destination, std::string_view text);
/// An Error if both name one file that exists.
void refuse_same_file(const std::string& input, const std::string& output, std::string_view cure);

}  // namespace warplight
