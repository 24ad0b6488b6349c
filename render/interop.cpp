#include "render/interop.h"

#include <cuda_gl_interop.h>

#include <QOpenGLExtraFunctions>
#include <QSysInfo>

#include "kernels/display/levels.h"
#include "kernels/runtime/cuda_backend.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/handles.h"
#include "render/gl_context.h"
#include "render/interop_advice.h"
#include "render/texture.h"

namespace warplight {
namespace {

/// Orders OpenGL's earlier work before the stream's, and the stream's before OpenGL's later work.
class Mapping {
 public:
  Mapping(cudaGraphicsResource_t resource, cudaStream_t stream)
      : resource_(resource), stream_(stream) {
    check(cudaGraphicsMapResources(1, &resource_, stream_), "mapping the texture");
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    if (is_mapped_) cudaGraphicsUnmapResources(1, &resource_, stream_);
  }

  /// OpenGL may use the texture only if this succeeds.
  void end() {
    is_mapped_ = false;
    check(cudaGraphicsUnmapResources(1, &resource_, stream_), "unmapping the texture");
  }

  /// It may differ from one mapping to the next.
  [[nodiscard]] cudaArray_t level(int index) const {
    cudaArray_t array = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, index),
          "finding the texture");
    return array;
  }

 private:
  cudaGraphicsResource_t resource_;
  cudaStream_t stream_;
  bool is_mapped_ = true;
};

class RegisteredTexture final : public SharedTexture {
 public:
  explicit RegisteredTexture(const Texture& texture) : writer_(texture.shape()) {
    cudaGraphicsResource_t resource = nullptr;
    check(cudaGraphicsGLRegisterImage(&resource, texture.id(), GL_TEXTURE_2D,
                                      cudaGraphicsRegisterFlagsSurfaceLoadStore),
          "registering a texture");
    resource_.reset(resource);
  }

  ToneCounts write(Backend& backend, const std::function<void(std::uint64_t)>& start) override {
    auto& cuda = dynamic_cast<CudaBackend&>(backend);
    Mapping mapping(resource_.get(), cuda.stream());
    const ToneCounts tones = writer_.write(
        cuda, [&](int level) { return mapping.level(level); }, start);
    mapping.end();
    return tones;
  }

 private:
  LevelWriter writer_;
  std::unique_ptr<cudaGraphicsResource, Destroyer<cudaGraphicsUnregisterResource>> resource_;
};

}  // namespace

InteropStatus probe_interop() {
  if (const CudaStatus cuda = cuda_status(); !cuda.usable()) return {0, cuda.problem, cuda.cure};
  InteropStatus missing =
      explain_missing_interop(reinterpret_cast<const char*>(gl().glGetString(GL_RENDERER)),
                              QSysInfo::kernelVersion().toStdString());
  unsigned count = 0;
  int device = 0;
  if (cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll) != cudaSuccess || count == 0) {
    cudaGetLastError();
    return missing;
  }
  try {
    start_device(device);
    const Texture texture(Shape{{16, 16}, {}});
    const RegisteredTexture trial(texture);
  } catch (const Error& error) {
    missing.problem += concat(" (", error.what(), ")");
    return missing;
  }
  return {device, {}, {}};
}

std::unique_ptr<SharedTexture> share_with_cuda(const Texture& texture) {
  return std::make_unique<RegisteredTexture>(texture);
}

}  // namespace warplight
