#include "engine/run/host_memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "core/plan/schedule.h"

namespace warplight {

std::size_t host_memory_limit() {
  std::size_t limit = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit own{}; getrlimit(resource, &own) == 0) limit = std::min(limit, own.rlim_cur);
  }
  // A container sees its own group at the root. It reads "max" where there is no limit.
  if (std::size_t group = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> group) {
    limit = std::min(limit, group);
  }
  return limit;
}

void fit_allocator_to_limit() {
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0 && own.rlim_cur != RLIM_INFINITY)
    mallopt(M_ARENA_MAX, 1);
}

void return_free_memory() { malloc_trim(0); }

void check_fits_in_memory(std::size_t bytes, std::string_view what) {
  const std::size_t limit = host_memory_limit();
  if (bytes <= limit) return;
  throw Error(concat(what, " needs ", (bytes + megabyte - 1) / megabyte,
                     " MB of memory, and the limit here is ", limit / megabyte, " MB"));
}

void check_room_for_codec(std::size_t bytes, std::string_view what) {
  // Row buffers, and the stacks of libvips's threads.
  bytes += 96 * megabyte;
  void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (trial != MAP_FAILED && munmap(trial, bytes) == 0) return;
  throw Error(concat(what, " needs ", bytes / megabyte,
                     " MB more memory, and that is not left under the limit of ",
                     host_memory_limit() / megabyte, " MB"));
}

std::size_t bytes_between_passes(const Plan& plan) {
  return most_held(schedule(plan, plan.output().bounds()), [&](const Piece& piece) {
    return piece.pass == nullptr || piece.node.key == plan.key()
               ? 0
               : Image::bytes_of(piece.node.shape);
  });
}

void check_fits_in_memory(const Plan& plan, BackendChoice backend, int results) {
  const std::size_t between = bytes_between_passes(plan);
  const std::size_t ends = Image::bytes_of(plan.input()) + results * Image::bytes_of(plan.output());
  // Starting the driver is slow, so it is asked only where the answer decides.
  if (ends + between <= host_memory_limit()) return;
  check_fits_in_memory(
      ends + (gets_gpu(backend) ? 0 : between),
      concat("this chain, from ", to_text(plan.input()), " to ", to_text(plan.output()), ","));
}

}  // namespace warplight
