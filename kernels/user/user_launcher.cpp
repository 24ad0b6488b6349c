#include "kernels/user/user_launcher.h"

#include "core/code/user_code.h"
#include "core/plan/pass_job.h"
#include "kernels/user/buffers.h"

namespace warplight {
namespace {

/// Room on each side of a buffer. The checks cannot see a read outside that changes no result.
constexpr std::size_t slack_bytes = std::size_t{256} << 10;

}  // namespace

const LoadedKernel& UserLauncher::loaded(const KernelBinary& binary, cudaStream_t stream) {
  constexpr std::size_t most_loaded = 32;
  if (const auto found = loaded_.find(binary.digest); found != loaded_.end()) return found->second;
  if (loaded_.size() == most_loaded) {
    check(cudaStreamSynchronize(stream), "running kernels");
    loaded_.clear();
  }
  return loaded_.emplace(binary.digest, binary).first->second;
}

void UserLauncher::run(const PassJob& pass, const KernelJob& job,
                       const std::function<void()>& before_kernel) {
  const UserRoutine& routine = *user_routine_of(pass.pass);
  const KernelCall whole = routine.call_for(pass, gpu_);
  if (whole.buffers) return run_on_buffers(whole, pass.pass.name(), job, before_kernel);
  const LoadedKernel& kernel = loaded(*whole.binary, job.stream);
  recorder_.on_device(SpanKind::kernel, pass.pass.name(), pass.bytes_moved(), [&] {
    job.in_bands([&](const Target& band) {
      const PassJob part{pass.pass, pass.input, pass.others, band, pass.stop};
      kernel.launch(band.region() == pass.output.region() ? whole : routine.call_for(part, gpu_),
                    {}, job.stream);
    });
  });
}

void UserLauncher::run_on_buffers(const KernelCall& call, const std::string& name,
                                  const KernelJob& job,
                                  const std::function<void()>& before_kernel) {
  const LoadedKernel& kernel = loaded(*call.binary, job.stream);
  const KernelBuffers& buffers = *call.buffers;
  std::vector<Buffer> held;
  const auto acquire = [&](std::size_t bytes) {
    return held.emplace_back(job.pool.acquire(bytes + 2 * slack_bytes)).get() + slack_bytes;
  };
  std::byte* input = acquire(buffers.input.bytes());
  std::byte* output = buffers.in_place ? input : acquire(buffers.output.bytes());
  std::vector<std::byte*> pointers;
  for (const auto& [kind, bytes] : call.arguments) {
    if (kind == KernelArgument::Kind::input) pointers.push_back(input);
    if (kind == KernelArgument::Kind::output) pointers.push_back(output);
    if (kind != KernelArgument::Kind::array) continue;
    check(cudaMemcpyAsync(pointers.emplace_back(acquire(bytes.size())), bytes.data(), bytes.size(),
                          cudaMemcpyHostToDevice, job.stream),
          "copying an argument");
  }
  const std::size_t read = buffers.input.pixel_bytes();
  const std::size_t written = buffers.output.pixel_bytes();
  recorder_.on_device(SpanKind::convert, "to the kernel's layout", job.input.bytes() + read, [&] {
    // A pixel that it leaves unwritten on some picture must not show an earlier one.
    if (!buffers.in_place)
      check(cudaMemsetAsync(output, 0, buffers.output.bytes(), job.stream), "clearing memory");
    launch_to_buffer(job.input, buffers.input, input, job.stream);
  });
  before_kernel();
  recorder_.on_device(SpanKind::kernel, name, read + written,
                      [&] { kernel.launch(call, pointers, job.stream); });
  recorder_.on_device(SpanKind::convert, "from the kernel's layout",
                      written + job.output.rows.bytes(),
                      [&] { launch_from_buffer(output, buffers.output, job.output, job.stream); });
}

}  // namespace warplight
