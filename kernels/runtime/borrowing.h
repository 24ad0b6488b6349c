#pragma once

#include "core/image/strided.h"
#include "core/plan/backend.h"

struct CUstream_st;

// Working on another program's streams and memory. A build without the toolkit has it too.
namespace warplight {

/// When the result is let go, the thread has the CUDA context again that it has now.
[[nodiscard]] std::shared_ptr<void> keep_context();

/// The calling thread's, or else 0.
int current_device();

/// Makes the device the thread's own, and returns what tells the stream from every other, even from
/// a later one with the same handle. An Error if a graph is being captured on it.
std::uint64_t enter_stream(int device, CUstream_st* stream);

/// An Error, about `what`, unless the device's kernels can reach that address.
void check_on_device(const void* address, int device, std::string_view what);

/// A `cuda` backend that queues all of its work on that stream, and times none.
std::unique_ptr<Backend> make_cuda_backend_on(int device, CUstream_st* stream);

/// Whether kernels can take those rows as they lie, and stay within them.
bool suits_kernels(const Rows& rows);
void repack_on_device(const Repacking& work, CUstream_st* stream);

/// What is queued on `later` from now on waits for what has been queued on `earlier`.
void order_streams(int device, CUstream_st* earlier, CUstream_st* later);
void wait_for_stream(int device, CUstream_st* stream);
void wait_for_device(int device);

}  // namespace warplight
