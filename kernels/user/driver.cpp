#include "kernels/user/driver.h"

#include <utility>

namespace warplight {

const SharedLibrary& cuda_driver() {
  static const SharedLibrary library("libcuda.so.1", "the NVIDIA driver", RTLD_NODELETE);
  return library;
}

void check_driver(CUresult result, std::string_view doing) {
  if (result == CUDA_SUCCESS) return;
  const char* cause = nullptr;
  WL_FUNCTION_OF(cuda_driver(), cuGetErrorString)(result, &cause);
  const std::string message =
      concat("CUDA failed while ", doing, ": ", cause != nullptr ? cause : "unknown error",
             " (error ", static_cast<int>(result), ")");
  if (result == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory(message);
  throw Error(message, Blame::backend);
}

LoadedKernel::LoadedKernel(const KernelBinary& binary) {
  constexpr std::string_view doing = "loading the kernel";
  CUmodule module = nullptr;
  WL_DRIVER(doing, cuModuleLoadData, &module, binary.cubin.data());
  module_ = {module, WL_FUNCTION_OF(cuda_driver(), cuModuleUnload)};
  WL_DRIVER(doing, cuModuleGetFunction, &function_, module, binary.symbol.c_str());
  WL_DRIVER(doing, cuFuncGetAttribute, &most_threads_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
            function_);
}

CUfunction LoadedKernel::ready_for(const KernelCall& call) const {
  if (std::cmp_greater(call.block_threads(), most_threads_)) {
    throw Error(concat("a block has ", call.block_threads(), " threads, and with ",
                       call.binary->registers,
                       " registers each, or by its launch bounds, this "
                       "kernel can have ",
                       most_threads_));
  }
  constexpr std::size_t granted_unasked = std::size_t{48} << 10;
  const std::size_t shared = std::size_t{call.shared_bytes} + call.binary->shared_bytes;
  if (shared > granted_unasked &&
      WL_FUNCTION_OF(cuda_driver(), cuFuncSetAttribute)(
          function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
          static_cast<int>(call.shared_bytes)) == CUDA_ERROR_INVALID_VALUE)
    throw Error(concat("a block cannot have ", shared, " bytes of shared memory on this card"));
  return function_;
}

void LoadedKernel::launch(const KernelCall& call, std::vector<std::byte*> pointers,
                          CUstream stream) const {
  std::vector<KernelArgument> arguments = call.arguments;
  std::vector<void*> addresses;
  auto pointer = pointers.begin();
  for (KernelArgument& argument : arguments) {
    const bool is_value = argument.kind == KernelArgument::Kind::value;
    addresses.push_back(is_value ? argument.bytes.data() : static_cast<void*>(&*pointer++));
  }
  WL_DRIVER("launching the kernel", cuLaunchKernel, ready_for(call), call.grid[0], call.grid[1],
            call.grid[2], call.block[0], call.block[1], call.block[2], call.shared_bytes, stream,
            addresses.data(), nullptr);
}

}  // namespace warplight
