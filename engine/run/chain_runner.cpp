#include "engine/run/chain_runner.h"

#include "cpu/cpu_backend.h"
#include "engine/raw/developing.h"

namespace warplight {
namespace {

std::vector<Processor> processors_of(BackendKind kind, const GpuOptions& gpu_options) {
  std::vector<Processor> processors = processors_for(kind, gpu_options);
  if (kind == BackendKind::reference)
    processors.resize(cpu_threads(), Processor(processors.front()));
  return processors;
}

}  // namespace

ChainRunner::ChainRunner(BackendKind kind, const GpuOptions& gpu_options, Fusion fusion, int strips)
    : streamer_(processors_of(kind, gpu_options)), fusion_(fusion) {
  if (kind == BackendKind::cuda) strips_ = strips;
  if (kind == BackendKind::reference) strips_ = 2 * cpu_threads();
}

Image ChainRunner::run(const Image& source, const Chain& chain, const std::stop_token& stop) {
  return run({source, plan_chain(fitted_to(chain, source), source.shape(), fusion_)}, stop);
}

BackendPair pair_led_by(BackendChoice first) {
  if (first == BackendKind::reference) return {BackendKind::reference, BackendKind::cpu};
  return usual_pair(first ? first == BackendKind::cuda : gets_gpu(first));
}

BackendPair usual_pair(bool has_gpu) {
  if (has_gpu) return {BackendKind::cuda, BackendKind::cpu};
  return {BackendKind::cpu, BackendKind::reference};
}

}  // namespace warplight
