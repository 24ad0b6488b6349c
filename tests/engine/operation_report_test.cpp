#include "engine/reports/operation_report.h"

#include <gtest/gtest.h>

#include "core/chain/chain_text.h"
#include "engine/files/file_bytes.h"
#include "engine/reports/operation_examples.h"
#include "support/checkout.h"

namespace warplight {
namespace {

TEST(OperationsPage, IsCurrent) {
  EXPECT_TRUE(read_file(in_checkout("docs/operations.md"), 1'000'000) == operations_markdown())
      << "Run: scripts/run ops --markdown > docs/operations.md";
}

TEST(OperationsPage, EachExampleHasAStepOfItsOperation) {
  for (const Operation& operation : operations()) {
    EXPECT_TRUE(std::ranges::any_of(parse_chain(example_of(operation)), [&](const Step& step) {
      return &step.operation() == &operation;
    })) << operation.name;
  }
}

}  // namespace
}  // namespace warplight
