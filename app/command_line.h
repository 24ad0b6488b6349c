#pragma once

#include "app/command.h"

// The table of commands and options, from which the help and the manual page are made too.
namespace warplight {

struct Request {
  std::string command;  ///< Empty for the editor.
  JobArguments job;
  ApplyArguments apply;
  BatchArguments batch;
  CompareArguments compare;
  CheckArguments check;
  ProfileArguments profile;
  OpsArguments ops;
};

/// Nothing if it asked for the help, the version or the manual page, which is then printed.
std::optional<Request> read_command_line(int argc, char** argv);

}  // namespace warplight
