#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Develop {
  static Operation declare();
  static void lower(const Step& step, Lowering& stages);
};

}  // namespace warplight
