#pragma once

#include "kernels/runtime/kernel_job.h"

// The ways into the kernels. Each is defined beside its own.
namespace warplight {

struct PassJob;
template <class Map>
struct Warp;

/// An Error if the kernels were compiled for cards that the current device is not among.
void check_kernels_load();
void launch_unpack(const Rows& packed, const Rows& padded, cudaStream_t stream);
void launch_eviction(const std::byte* memory, std::size_t bytes, cudaStream_t stream);
/// The scratch that tracing the edges of an image takes.
std::size_t tracing_bytes(Size size);
void launch_program(const PassJob& pass, const KernelJob& job);
/// The scratch that labelling takes besides the blobs themselves, and that distances take.
std::size_t labelling_bytes(Size size);
std::size_t distance_bytes(Size size);
// Passes of `parts`. Each declines those of another kind.
bool launch_sampled_morphology(const PassJob& pass, const KernelJob& job);
bool launch_network_input(const PassJob& pass, const KernelJob& job);
bool launch_filmed_mosaic(const PassJob& pass, const KernelJob& job);
/// Gives each pixel of 8-bit gray the entry of a table on the device, at the output's depth.
void launch_gray_table(const void* table, const KernelJob& job);

// Filters are bound by overload.
void launch_filter(const struct Smoothing& filter, const KernelJob& job);
void launch_filter(const struct Box& filter, const KernelJob& job);
void launch_filter(const struct Convolve& filter, const KernelJob& job);
void launch_filter(const struct Median& filter, const KernelJob& job);
void launch_filter(const struct Bilateral& filter, const KernelJob& job);
void launch_filter(const struct Derivative& filter, const KernelJob& job);
void launch_filter(const struct Morphology& filter, const KernelJob& job);
void launch_filter(const struct AutoLevels& filter, const KernelJob& job);
void launch_filter(const struct HistogramMap& filter, const KernelJob& job);
void launch_filter(const struct Canny& filter, const KernelJob& job);
void launch_filter(const struct Resize& filter, const KernelJob& job);
void launch_filter(const struct Reorient& filter, const KernelJob& job);
void launch_filter(const struct Rotate& filter, const KernelJob& job);
void launch_filter(const struct Reframe& filter, const KernelJob& job);
void launch_filter(const struct Split& filter, const KernelJob& job);
void launch_filter(const struct Demosaic& filter, const KernelJob& job);
void launch_filter(const struct FromNv12& filter, const KernelJob& job);
void launch_filter(const struct Normalize& filter, const KernelJob& job);
void launch_filter(const struct Measure& filter, const KernelJob& job);
void launch_filter(const struct Components& filter, const KernelJob& job);
void launch_filter(const struct DistanceTransform& filter, const KernelJob& job);
template <class Map>
void launch_filter(const Warp<Map>& filter, const KernelJob& job);
void launch_filter(const struct Lens& filter, const KernelJob& job);
void launch_filter(const struct DevelopMosaic& filter, const KernelJob& job);
void launch_filter(const struct PolygonMask& filter, const KernelJob& job);
void launch_filter(const struct BrushMask& filter, const KernelJob& job);
void launch_filter(const struct Retouch& filter, const KernelJob& job);
void launch_filter(const struct PatchNoise& filter, const KernelJob& job);
void launch_filter(const struct TypicalNoise& filter, const KernelJob& job);
void launch_filter(const struct NoiseByCosines& filter, const KernelJob& job);

// Whether a filter takes RGB of that format as it came over the bus. Any other gets it padded.
bool reads_packed(const Convolve& filter, Format format);
bool reads_packed(const Bilateral& filter, Format format);
bool reads_packed(const Rotate& filter, Format format);
bool reads_packed(const Split& filter, Format format);
bool reads_packed(const Normalize& filter, Format format);
bool reads_packed(const Measure& filter, Format format);
template <class Map>
bool reads_packed(const Warp<Map>& filter, Format format);

// Methods that suit some sizes or depths of a filter, and that its `launch_filter` chooses among.
// One that returns false has declined the job, and launched nothing.
bool launch_tensor_blur(const Smoothing& filter, const KernelJob& job);
bool launch_tensor_stencil(const Convolve& filter, const KernelJob& job);
bool launch_tensor_convolution(const Convolve& filter, const KernelJob& job);
bool launch_byte_rotation(const Rotate& filter, const KernelJob& job);
bool launch_stencil(const Smoothing& filter, const KernelJob& job);
bool launch_stencil(const Convolve& filter, const KernelJob& job);
bool launch_median_network(const Median& filter, const KernelJob& job);
bool launch_gather(const Resize& filter, const KernelJob& job);
bool launch_by_planes(const Morphology& filter, const KernelJob& job);
bool launch_spreading(const Morphology& filter, const KernelJob& job);
bool suits_tensor_box(const Box& filter, Format format);
/// Given a flag in device memory, it sets that and gives up if it meets a pixel that is not opaque.
void launch_tensor_box(const Box& filter, int* translucent, const KernelJob& job);
void launch_running_window(const Morphology& filter, const KernelJob& job);
void launch_running_window(const Box& filter, const KernelJob& job);

}  // namespace warplight
