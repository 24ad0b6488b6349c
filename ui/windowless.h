#pragma once

#include <memory>
#include <string>

namespace warplight {

class GlContext;
class Screen;

/// Qt for a command that opens no window. It starts only when needed, on the display if there is
/// one, and offscreen otherwise.
class Windowless {
 public:
  explicit Windowless(char* program_name);
  ~Windowless();

  void start();
  /// The Error says why there is none.
  std::unique_ptr<Screen> open_screen();

 private:
  char* program_name_;
  std::string display_problem_;
  std::shared_ptr<void> application_;
  std::unique_ptr<GlContext> context_;
};

}  // namespace warplight
