#pragma once

namespace warplight {

/// Whether this code is for an A100, an H100 or a B200. Only they compute doubles quickly.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr bool is_data_centre_card = true;
#else
constexpr bool is_data_centre_card = false;
#endif

/// For the launch bounds of a kernel that would spill on other cards with the blocks that suit an
/// H100.
constexpr int resident_blocks(int tuned) { return is_data_centre_card ? tuned : tuned - 1; }

}  // namespace warplight
