// Halos of random shape, and ranks that fail between their exchanges.
#include <numeric>

#include "engine/dense_truth.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class Halos : public EngineTest {
 protected:
  /// Some ranks own nothing, and some read nothing, so that many links go one way.
  Localized random_reads(std::vector<GlobalIndex>& read) {
    const Partition partition(comm, mine() % 3 == 0 ? 0 : static_cast<Index>(mine() % 50));
    read.resize(partition.total() == 0 || mine() % 3 == 0 ? 0 : mine() % 40);
    for (GlobalIndex& index : read) index = static_cast<int>(mine() % (partition.total() + 1)) - 1;
    return localize(exec, partition, upload(exec, read));
  }

  /// For each local index, what its owner says that its global number is.
  std::vector<GlobalIndex> numbers_from_owners(const Halo& halo) {
    std::vector<GlobalIndex> owned(halo.owned());
    std::iota(owned.begin(), owned.end(), halo.partition().first());
    return download(exec, extend(exec, halo, upload(exec, owned)));
  }

  std::mt19937 mine{static_cast<unsigned>(comm.rank())};
  const int trials = is_gpu ? 8 : 100;
};

TEST_F(Halos, BringWhatWasAskedForInOneCollectiveCall) {
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<GlobalIndex> read;
    const Localized local = random_reads(read);
    const Traffic before = comm.traffic();
    const Halo again(exec, local.halo->partition(), local.halo->ghosts());
    const std::vector<GlobalIndex> numbers = numbers_from_owners(again);
    EXPECT_LE((comm.traffic() - before).reductions, 1);
    const std::vector<Index> indices = download(exec, local.indices);
    for (std::size_t k = 0; k < read.size(); ++k)
      EXPECT_EQ(indices[k] < 0 ? -1 : numbers.at(indices[k]), read[k]);
    EXPECT_EQ(again.is_shared(), comm.any(again.ghost_count() > 0));
  }
}

TEST_F(Halos, AFailureBetweenExchangesReachesEveryRankAndLeavesNoMessage) {
  constexpr int steps = 4;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<GlobalIndex> read;
    const SharedHalo halo = random_reads(read).halo;
    const std::vector<GlobalIndex> expected = numbers_from_owners(*halo);
    const int failing_rank = static_cast<int>(random() % comm.size());
    const int failing_step = static_cast<int>(random() % steps);
    const auto work = [&] {
      for (int step = 0; step < steps; ++step) {
        if (comm.rank() == failing_rank && step == failing_step) throw InputError("by design");
        EXPECT_EQ(numbers_from_owners(*halo), expected);
      }
      if (trial % 2 == 0) Halo(exec, halo->partition(), halo->ghosts());
    };
    EXPECT_TRUE(test::refuses([&] { comm.collectively(work); }, "by design"));
    EXPECT_EQ(numbers_from_owners(*halo), expected);
  }
}

}  // namespace
}  // namespace plinthos::PLINTHOS_BACKEND
