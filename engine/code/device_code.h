#pragma once

#include "kernels/user/user_gpu.h"

// What a compiled kernel's PTX and ptxas's log say of it.
namespace warplight {

/// The symbols of its kernels.
std::vector<std::string> symbols_in(const DeviceCode& code);
std::string_view ptx_of(const DeviceCode& code, const std::string& symbol);
KernelBinary binary_of(const DeviceCode& code, const std::string& symbol);

}  // namespace warplight
