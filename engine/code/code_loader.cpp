#include "engine/code/code_loader.h"

#include "engine/code/kernel_code.h"
#include "engine/code/pixel_code.h"

namespace warplight {

std::shared_ptr<const UserCode> CodeLoader::load(const Chain& chain, std::size_t index,
                                                 Trust trust) {
  const Step& step = chain.at(index);
  const CodeSource source = read_source(step);
  const std::scoped_lock lock(mutex_);
  // A slider's move need not read the record again.
  if (source.digest != last_trusted_) check_trust(source, trust, chain);
  if (trust == Trust::remembered) last_trusted_ = source.digest;
  if (!sandbox_) sandbox_ = std::make_shared<Sandbox>();
  const bool is_kernel = step.operation().name == "kernel";
  const std::string key =
      concat(source.digest, source.parts.front().name,
             is_kernel ? concat('\n', step.text("entry"), '\n', step.text("define")) : "");
  return loaded_.get(key, [&]() -> std::shared_ptr<const UserCode> {
    if (is_kernel) return std::make_shared<KernelCode>(source, step, sandbox_);
    return std::make_shared<PixelCode>(source, sandbox_);
  });
}

}  // namespace warplight
