#pragma once

#include "core/chain/chain.h"

// A chain as something to run elsewhere. Each gives an Error if the chain has code that is not
// trusted, since that would run as if it had been typed.
namespace warplight {

/// The chain, on one image's file, and where its result is to go.
struct Errand {
  std::string image;
  Chain chain;
  std::string output;
};

/// A `warplight apply` for a shell.
std::string as_command_line(const Errand& errand);
std::string as_python(const Errand& errand);
std::string as_cpp(const Errand& errand);

}  // namespace warplight
