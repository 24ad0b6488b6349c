#include "support/small_card.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <mutex>
#include <stdexcept>

#include "support/wrapped_cuda.h"

namespace warplight {
namespace {

struct Ledger {
  std::mutex mutex;
  std::map<void*, std::size_t> sizes;
  std::size_t free_bytes =
      SmallCard::memory_bytes - (std::size_t{512} << 20);  // A desktop's share.
};

/// Static objects free their memory after `main`, so it never ends.
Ledger& ledger() {
  static auto* const only = new Ledger;
  return *only;
}

}  // namespace

const SmallCard* SmallCard::imposed() {
  // A GTX 1650, and an RTX 4050.
  static const std::array<SmallCard, 2> cards = {
      {{"turing", 14, 1024, 16, 64 << 10}, {"ada", 20, 1536, 24, 99 << 10}}};
  const char* name = std::getenv("WARPLIGHT_CARD");
  if (name == nullptr) return nullptr;
  const auto* card = std::ranges::find(cards, name, &SmallCard::name);
  if (card == cards.end()) throw std::invalid_argument("WARPLIGHT_CARD is neither turing nor ada");
  return card;
}

cudaError_t allocate_on_card(void** memory, std::size_t bytes, decltype(&cudaMalloc) allocate) {
  if (SmallCard::imposed() == nullptr) return allocate(memory, bytes);
  const std::scoped_lock lock(ledger().mutex);
  if (bytes > ledger().free_bytes) return cudaErrorMemoryAllocation;
  const cudaError_t status = allocate(memory, bytes);
  if (status == cudaSuccess) ledger().free_bytes -= ledger().sizes[*memory] = bytes;
  return status;
}

cudaError_t free_on_card(void* memory, decltype(&cudaFree) free) {
  {
    const std::scoped_lock lock(ledger().mutex);
    if (const auto entry = ledger().sizes.extract(memory)) ledger().free_bytes += entry.mapped();
  }
  return free(memory);
}

cudaError_t memory_of_card(std::size_t* free, std::size_t* total, decltype(&cudaMemGetInfo) ask) {
  const cudaError_t status = ask(free, total);
  if (SmallCard::imposed() == nullptr) return status;
  const std::scoped_lock lock(ledger().mutex);
  *free = std::min(*free, ledger().free_bytes);
  *total = SmallCard::memory_bytes;
  return status;
}

// Kernels ask for no more shared memory than this says, so a launch that needs more does fail.
WRAPPED(cudaDeviceGetAttribute, int* value, cudaDeviceAttr which, int device) {
  const cudaError_t status = real_cudaDeviceGetAttribute(value, which, device);
  if (const SmallCard* card = SmallCard::imposed()) {
    if (which == cudaDevAttrMaxSharedMemoryPerBlockOptin)
      *value = std::min(*value, card->shared_bytes);
    if (which == cudaDevAttrMultiProcessorCount) *value = card->multiprocessors;
    if (which == cudaDevAttrMaxThreadsPerMultiProcessor) *value = card->threads;
  }
  return status;
}

WRAPPED(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks, const void* kernel,
        int threads, std::size_t shared_bytes, unsigned flags) {
  const cudaError_t status = real_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      blocks, kernel, threads, shared_bytes, flags);
  if (const SmallCard* card = SmallCard::imposed()) {
    *blocks = std::min({*blocks, card->blocks, card->threads / threads,
                        card->shared_bytes / std::max(static_cast<int>(shared_bytes), 1)});
  }
  return status;
}

}  // namespace warplight
