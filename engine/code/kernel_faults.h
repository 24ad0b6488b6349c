#pragma once

#include "core/image/image.h"
#include "sandbox/messages.h"

// What a kernel did wrong, in words and on its picture.
namespace warplight {

bool has_fault(const Observation& seen, PixelFault fault);

/// One for each kind of fault, with its usual cause. Each starts with a capital.
std::vector<std::string> fault_sentences(const Observation& seen, const KernelBuffers& buffers,
                                         bool assumes_layout);

/// The output in dim gray, with a colour for each kind of fault, as 8-bit RGB. Writes outside the
/// image are a bar along the edge that they are past. Each sentence names its colour.
Image marked(const Image& output, const Observation& seen);

}  // namespace warplight
