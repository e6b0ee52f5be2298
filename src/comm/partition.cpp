#include "comm/partition.hpp"

#include "exec/error.hpp"

namespace plinthos {

std::vector<GlobalIndex> numbers_by_owner(const Partition& partition,
                                          std::vector<GlobalIndex> owners, const char* name) {
  const int ranks = partition.comm().size();
  std::vector<GlobalIndex> counts(ranks);
  for (std::size_t row = 0; row < owners.size(); ++row) {
    const GlobalIndex owner = owners[row];
    if (owner < 0 || owner >= ranks) {
      throw InputError(text(name, " gives row ", row, " to rank ", owner,
                            ", but the ranks are 0 to ", ranks - 1));
    }
    owners[row] = partition.start(static_cast<int>(owner)) + counts[owner]++;
  }
  for (int r = 0; r < ranks; ++r) {
    const GlobalIndex rows = partition.start(r + 1) - partition.start(r);
    if (counts[r] != rows)
      throw InputError(text(name, " gives rank ", r, ' ', counts[r], " rows, but it has ", rows));
  }
  return owners;
}

}  // namespace plinthos
