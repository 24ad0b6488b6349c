#include "engine/files/formats/writing.h"

#include <unistd.h>

#include <utility>

#include "core/error.h"

namespace warplight {
namespace {

struct Splice {
  /// libvips is C, so a failure is kept here and thrown once it has returned.
  static gint64 write(VipsTargetCustom* /*target*/, const char* data, gint64 length,
                      Splice* self) try {
    throw_if_stopped(self->stop);
    const std::string_view bytes(data, length);
    const std::size_t before = std::min(self->offset, bytes.size());
    self->file.write(bytes.substr(0, before));
    self->offset -= before;
    if (self->offset == 0) self->file.write(std::exchange(self->inserted, {}));
    self->file.write(bytes.substr(before));
    return length;
  } catch (...) {
    self->failure = std::current_exception();
    return -1;
  }

  OutputFile& file;
  std::size_t offset;
  std::string_view inserted;
  std::stop_token stop;
  std::exception_ptr failure = {};
};

}  // namespace

void write_by_vips(const Encoding& encoding, const char* saver, vips::VOption* options,
                   std::size_t offset, std::string_view inserted, OutputFile& file) {
  // It would wait for ever for threads that a forked process does not have.
  static const pid_t has_the_threads = getpid();
  if (getpid() != has_the_threads)
    throw Error(
        "a process that was forked after its parent wrote a file cannot write this format; start "
        "it by spawn",
        Blame::backend);
  Splice splice{file, offset, inserted, encoding.stop};
  const vips::VTarget target(&vips_target_custom_new()->parent_object);
  g_signal_connect(target.get_target(), "write", G_CALLBACK(Splice::write), &splice);
  try {
    vips::VImage::call(
        saver, options->set("in", encoding.pixels)->set("target", target)->set("strip", true));
  } catch (const vips::VError&) {
    if (!splice.failure) throw;
    vips_error_clear();
  }
  if (splice.failure) std::rethrow_exception(splice.failure);
}

}  // namespace warplight
