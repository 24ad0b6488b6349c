#include "engine/comparison/contender.h"

#include "cpu/cpu_backend.h"

namespace warplight {
namespace {

std::vector<Worker> workers_of(BackendKind kind, const Sharing& sharing) {
  std::vector<Worker> workers = workers_for(kind, sharing);
  if (kind == BackendKind::reference) workers.resize(cpu_threads(), Worker(workers.front()));
  return workers;
}

}  // namespace

Contender::Contender(BackendKind kind, const Sharing& sharing, Fusion fusion, int strips)
    : streamer_(workers_of(kind, sharing)), fusion_(fusion) {
  if (kind == BackendKind::cuda) strips_ = strips;
  if (kind == BackendKind::reference) strips_ = 2 * cpu_threads();
}

Image Contender::run(const Image& source, const Chain& chain, const std::stop_token& stop) {
  return streamer_.render_image({source, plan_chain(chain, source.shape(), fusion_)}, stop,
                                strips_);
}

BackendPair usual_pair(bool has_gpu) {
  if (has_gpu) return {BackendKind::cuda, BackendKind::cpu};
  return {BackendKind::cpu, BackendKind::reference};
}

}  // namespace warplight
