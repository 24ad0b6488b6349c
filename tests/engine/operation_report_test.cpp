#include "engine/reports/operation_report.h"

#include <gtest/gtest.h>

#include "engine/files/file_bytes.h"
#include "support/checkout.h"

namespace warplight {
namespace {

TEST(OperationsPage, IsCurrent) {
  EXPECT_TRUE(read_file(in_checkout("docs/operations.md"), 1'000'000) == operations_markdown())
      << "Run: scripts/run ops --markdown > docs/operations.md";
}

}  // namespace
}  // namespace warplight
