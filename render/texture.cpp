#include "render/texture.h"

#include <QOpenGLExtraFunctions>
#include <array>

#include "core/error.h"
#include "core/image/mip_levels.h"
#include "core/text.h"
#include "render/alpha_mipmaps.h"
#include "render/gl_context.h"

namespace warplight {
namespace {

struct GlDepth {
  GLenum gray;
  GLenum rgba;  ///< CUDA cannot register a texture of three channels.
  GLenum sample;
};

const GlDepth& gl_depth(Depth depth) {
  static constexpr std::array<GlDepth, 3> depths = {{{GL_R8, GL_RGBA8, GL_UNSIGNED_BYTE},
                                                     {GL_R16, GL_RGBA16, GL_UNSIGNED_SHORT},
                                                     {GL_R32F, GL_RGBA32F, GL_FLOAT}}};
  return depths.at(static_cast<std::size_t>(depth));
}

GLenum layout_of(Format format) {
  if (format.channels() == 1) return GL_RED;
  return format.alpha ? GL_RGBA : GL_RGB;
}

}  // namespace

Texture::Texture(const Shape& shape) : shape_(shape) {
  const GlDepth& depth = gl_depth(shape.format.depth);
  gl().glGetError();  // An earlier error must not be taken for this texture's.
  gl().glGenTextures(1, &id_);
  gl().glBindTexture(GL_TEXTURE_2D, id_);
  gl().glTexStorage2D(GL_TEXTURE_2D, levels(),
                      shape.format.channels() == 1 ? depth.gray : depth.rgba, shape.size.width,
                      shape.size.height);
  gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  gl().glBindTexture(GL_TEXTURE_2D, 0);
  if (const GLenum error = gl().glGetError(); error != GL_NO_ERROR) {
    gl().glDeleteTextures(1, &id_);
    throw OutOfMemory(
        concat("OpenGL has no room for a ", to_text(shape), " texture (error ", error, ")"));
  }
}

Texture::~Texture() { gl().glDeleteTextures(1, &id_); }

int Texture::levels() const { return mip_levels(shape_.size); }

int Texture::max_side() {
  GLint side = 0;
  gl().glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
  return side;
}

void Texture::upload(const Image& image) const {
  gl().glBindTexture(GL_TEXTURE_2D, id_);
  gl().glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  gl().glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, shape_.size.width, shape_.size.height,
                       layout_of(shape_.format), gl_depth(shape_.format.depth).sample,
                       image.rows().data);
  gl().glPixelStorei(GL_UNPACK_ALIGNMENT, 4);  // QPainter counts on it.
  gl().glBindTexture(GL_TEXTURE_2D, 0);
}

Image Texture::read(Rect part) const {
  const Image image({part.size(), shape_.format});
  follow_fence();
  GLint before = 0;
  GLuint frame = 0;
  gl().glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &before);
  gl().glGenFramebuffers(1, &frame);
  gl().glBindFramebuffer(GL_READ_FRAMEBUFFER, frame);
  gl().glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, id_, 0);
  gl().glPixelStorei(GL_PACK_ALIGNMENT, 1);
  gl().glReadPixels(part.x, part.y, part.width, part.height, layout_of(shape_.format),
                    gl_depth(shape_.format.depth).sample, image.rows().data);
  gl().glBindFramebuffer(GL_READ_FRAMEBUFFER, before);
  gl().glDeleteFramebuffers(1, &frame);
  return image;
}

void Texture::make_mipmaps() const {
  gl().glBindTexture(GL_TEXTURE_2D, id_);
  gl().glGenerateMipmap(GL_TEXTURE_2D);
  gl().glBindTexture(GL_TEXTURE_2D, 0);
}

void Texture::complete(AlphaMipmaps& for_alpha) {
  shape_.format.alpha ? for_alpha.make(*this) : make_mipmaps();
  set_fence();
  wait_for_fence();
}

void Texture::set_fence() {
  fence_.reset(gl().glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0),
               [](GLsync fence) { gl().glDeleteSync(fence); });
  gl().glFlush();  // Another context would wait for ever on a fence that was never sent.
}

void Texture::follow_fence() const {
  if (fence_) gl().glWaitSync(static_cast<GLsync>(fence_.get()), 0, GL_TIMEOUT_IGNORED);
}

void Texture::wait_for_fence() {
  constexpr GLuint64 patience_ns = 10'000'000'000;
  if (fence_) gl().glClientWaitSync(static_cast<GLsync>(fence_.get()), 0, patience_ns);
  fence_.reset();
}

}  // namespace warplight
