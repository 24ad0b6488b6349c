#include "core/chain/chain_text.h"
#include "engine/code/kernel_source.h"
#include "engine/code/sliders.h"

namespace {

void unless_refused(const std::function<void()>& read) try {
  read();
} catch (const warplight::Error&) {
  return;
}

}  // namespace

/// Any text is refused or read as the user's code, as its macros and as arithmetic. None is
/// compiled.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace warplight;
  const std::string text(bytes, size);
  const CodeSource source{{{{}, "it", text}}, text, {}, {}};
  unless_refused([&] { sliders_in(source); });
  unless_refused([&] { parse_defines(text); });
  unless_refused([&] { evaluate(tokens_of(text), {{"width", {640}}}); });
  unless_refused(
      [&] { KernelSource(source, parse_chain("kernel file=it.cu define=TILE=8").front()); });
  return 0;
}
