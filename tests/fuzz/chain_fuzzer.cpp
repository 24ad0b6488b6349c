#include "core/chain/chain_text.h"
#include "core/plan/plan.h"

/// Any text is refused, or is a chain that survives being saved, and can be planned or refused.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace warplight;
  Chain chain;
  try {
    chain = parse_chain({bytes, size});
  } catch (const Error&) {
    return 0;
  }
  if (parse_chain(chain_document(chain)) != chain) std::abort();
  try {
    plan_chain(chain, {{64, 48}, {Depth::u8, true, true}});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
