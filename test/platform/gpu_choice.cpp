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
  const Communicator world(MPI_COMM_WORLD);  // the tests run on one node
  // One process chooses at a time, so a collective call would hang.
  int of_four = 0;
  for (int turn = 0; turn < world.size(); ++turn) {
    if (turn == world.rank()) of_four = choose_gpu(4, {}, rank_in_node());
    MPI_Barrier(MPI_COMM_WORLD);
  }
  // A launcher may number a node's processes in any order, but each of the first GPUs is taken
  // once.
  EXPECT_EQ(world.reduce(Size{1} << of_four, Reduction::sum), (Size{1} << world.size()) - 1);
  EXPECT_EQ(choose_gpu(2, {}, rank_in_node()), of_four % 2);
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
