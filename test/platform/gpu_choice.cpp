// Which GPU a process takes, and what it says when it can take none.
#include <cstdlib>

#include "comm/communicator.hpp"
#include "comm/environment.hpp"
#include "exec/gpu.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

TEST(GpuChoice, TheProcessesOfANodeTakeTurnsWithoutAskingEachOther) {
  unsetenv("PLINTHOS_DEVICE");
  const int rank = Communicator(MPI_COMM_WORLD).rank();  // the tests run on one node
  if (rank == 1) return;                                 // so a collective call would hang
  EXPECT_EQ(choose_gpu(4, {}, rank_in_node()), rank);
  EXPECT_EQ(choose_gpu(2, {}, rank_in_node()), rank % 2);
}

TEST(GpuChoice, TheLaunchersRankCountsBeforeTheWorlds) {
  const int own = rank_in_node();
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "7", 1);
  EXPECT_EQ(rank_in_node(), 7);
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", text(own).c_str(), 1);
}

TEST(GpuChoice, TheVariableComesFirstAndThenTheApplication) {
  setenv("PLINTHOS_DEVICE", "2", 1);
  EXPECT_EQ(choose_gpu(4, 3, 1), 2);
  EXPECT_TRUE(refuses([] { choose_gpu(2, {}, 0); },
                      "PLINTHOS_DEVICE is 2, but the visible GPUs are 0 to 1"));
  for (const char* word : {"-1", "1st", "cuda:0"}) {
    setenv("PLINTHOS_DEVICE", word, 1);
    EXPECT_TRUE(refuses([] { choose_gpu(2, {}, 0); }, "PLINTHOS_DEVICE must be a whole number"));
  }
  unsetenv("PLINTHOS_DEVICE");
  EXPECT_EQ(choose_gpu(4, 3, 1), 3);
}

TEST(GpuChoice, OnlyAWastedGpuIsWarnedOfAndOnlyOnce) {
  testing::internal::CaptureStderr();
  warn_of({"no GPU is visible", false});
  warn_of({"the driver is too old", true});
  warn_of({"the driver is too old", true});
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "Plinthos: running on the host, since the GPU cannot be used: the driver is too old\n");
}

}  // namespace
}  // namespace plinthos::test
