#pragma once

#include <string>

namespace warplight {

struct Machine {
  std::string cpu;
  int threads = 0;
  std::string gpu;  ///< Empty without one.
  std::string driver;
  std::string build;

  bool operator==(const Machine&) const = default;
};

Machine describe_machine(int device = 0);

/// Whether this program was compiled with optimisation and without sanitizers.
bool is_release_build();

}  // namespace warplight
