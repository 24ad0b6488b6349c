#include "kernels/display/levels.h"

#include <deque>

#include "core/image/mip_levels.h"
#include "core/on_exit.h"
#include "kernels/display/mipmaps.h"

namespace warplight {
namespace {

class Surface {
 public:
  explicit Surface(cudaArray_t array) {
    cudaResourceDesc description{};
    description.resType = cudaResourceTypeArray;
    description.res.array.array = array;
    check(cudaCreateSurfaceObject(&handle_, &description), "making a surface of the texture");
  }
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface() { cudaDestroySurfaceObject(handle_); }

  [[nodiscard]] cudaSurfaceObject_t handle() const { return handle_; }

 private:
  cudaSurfaceObject_t handle_ = 0;
};

}  // namespace

ToneCounts LevelWriter::write(CudaBackend& backend, const std::function<cudaArray_t(int)>& array_of,
                              const std::function<void(std::uint64_t)>& start) const {
  ToneCounts tones;
  std::deque<Surface> surfaces;
  const OnExit waiting([&] { cudaStreamSynchronize(backend.stream()); });
  std::vector<cudaSurfaceObject_t> handles;
  for (int level = 0; level < mip_levels(shape_.size); ++level) {
    handles.push_back(surfaces.emplace_back(array_of(level)).handle());
    // The other surfaces are made while the kernels run.
    if (level == 0) start(handles.front());
  }
  auto* counted = reinterpret_cast<ToneCounts*>(tones_.get());
  backend.recorder().on_device(SpanKind::present, "mipmaps and histogram", 0,
                               [&] { launch_mipmaps(handles, shape_, counted, backend.stream()); });
  check(cudaMemcpyAsync(&tones, counted, sizeof tones, cudaMemcpyDeviceToHost, backend.stream()),
        "fetching a histogram");
  check(cudaStreamSynchronize(backend.stream()), "fetching a histogram");
  return tones;
}

}  // namespace warplight
