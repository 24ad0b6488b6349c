#include "kernels/runtime/diagnosis.h"

#include "support/errors.h"

namespace warplight {
namespace {

class Diagnosis : public testing::Test {
 protected:
  [[nodiscard]] std::string words() const {
    const CudaStatus status = diagnose(facts_);
    return status.problem + "; " + status.cure;
  }

  CudaFacts facts_{
      .toolkit = 13010, .driver = 13000, .device_count = 1, .name = "A card", .capability = 75};
};

TEST_F(Diagnosis, AnEarlierDriverOfTheSameMajorVersionWillDo) {
  EXPECT_TRUE(diagnose(facts_).usable());
}

TEST_F(Diagnosis, AnOldDriverIsToldFromNone) {
  facts_ = {.toolkit = 13000, .driver = 12020, .failure = "CUDA driver version is insufficient"};
  EXPECT_TRUE(mentions(words(), {"only CUDA 12.2", "580"}));
  facts_.driver = 0;
  EXPECT_TRUE(mentions(words(), {"no NVIDIA driver", "install"}));
}

TEST_F(Diagnosis, AnOldCardIsNamed) {
  facts_.capability = 61;
  EXPECT_TRUE(mentions(words(), {"A card is sm_61", "GTX 16"}));
}

TEST_F(Diagnosis, AFatalErrorAsksForARestart) {
  facts_.fatal_error = "an illegal memory access";
  EXPECT_TRUE(mentions(words(), {"illegal", "start Warplight again"}));
}

}  // namespace
}  // namespace warplight
