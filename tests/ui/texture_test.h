#pragma once

#include <QOpenGLFunctions_3_3_Core>

#include "core/chain/chain_text.h"
#include "cpu/tones.h"
#include "engine/run/workspace.h"
#include "render/gl_context.h"
#include "render/texture.h"
#include "tests/ui/window_test.h"

namespace warplight {

/// The top level of a texture, packed as a host image is.
inline Image read_back(const Texture& texture, int level = 0) {
  GlContext context;
  context.make_current();
  QOpenGLFunctions_3_3_Core functions;
  functions.initializeOpenGLFunctions();
  const Size size = texture.shape().size;
  Image image({{std::max(size.width >> level, 1), std::max(size.height >> level, 1)},
               texture.shape().format});
  const Format format = image.shape().format;
  constexpr std::array<GLenum, 5> layouts = {0, GL_RED, 0, GL_RGB, GL_RGBA};
  constexpr std::array<GLenum, 3> samples = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_FLOAT};
  texture.follow_fence();
  functions.glPixelStorei(GL_PACK_ALIGNMENT, 1);
  functions.glBindTexture(GL_TEXTURE_2D, texture.id());
  functions.glGetTexImage(GL_TEXTURE_2D, level, layouts.at(format.channels()),
                          samples.at(static_cast<std::size_t>(format.depth)), image.rows().data);
  functions.glBindTexture(GL_TEXTURE_2D, 0);
  return image;
}

class TextureTest : public WindowTest {
 protected:
  void SetUp() override {
    try {
      const GlContext context;
    } catch (const Error& error) {
      GTEST_SKIP() << "Skipped for want of OpenGL: " << error.what();
    }
  }

  /// Against the same edit, rendered into host memory by a backend of its own.
  testing::AssertionResult texture_holds_the_result() {
    settle();
    const Document& document = window_->document();
    if (frame_.edit.chain != document.chain() || frame_.picture.texture == nullptr) {
      return testing::AssertionFailure() << "the edit gave no frame: " << failure_;
    }
    Workspace workspace(make_backend(frame_.route.backend, frame_.route.device),
                        Workspace::Keep::nothing);
    workspace.set_source(document.image());
    const Image result =
        workspace.render_image(plan_chain(document.chain(), document.image().shape()));
    if (frame_.tones != count_tones(result.rows()))
      return testing::AssertionFailure() << "the histogram is wrong";
    return identical(read_back(*frame_.picture.texture), result);
  }

  /// Each kind of pass comes last once, since the last is the one that writes the texture.
  void expect_textures_hold_results(BackendKind backend, Size size) {
    Random random(1);
    open(noise_image({size, rgb8}, random), "", backend);
    QObject::connect(&window_->renderer(), &Renderer::failed,
                     [this](const RenderFailure& failure) { failure_ = failure.message; });
    for (const Format format : all_formats()) {
      window_->document().open(noise_image({size, format}, random), "noise", {});
      for (const char* chain : {"", "invert", "saturation amount=1.5 | invert", "gray", "blur",
                                "dilate", "convolve kernel=\"-1,-2,3\"", "resize scale=0.7"}) {
        window_->document().set_chain(parse_chain(chain));
        EXPECT_TRUE(texture_holds_the_result()) << to_text(format) << ": " << chain;
      }
    }
  }

  std::string failure_;
};

}  // namespace warplight
