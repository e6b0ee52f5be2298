#include "comm/partition.hpp"

#include "exec/error.hpp"

namespace plinthos {
namespace {

std::vector<GlobalIndex> offsets_of(const std::vector<Size>& counts) {
  std::vector<GlobalIndex> offsets(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), offsets.begin() + 1);
  return offsets;
}

}  // namespace

Partition::Partition(const Communicator& comm, Index owned)
    : Partition(&comm, offsets_of(comm.all_gather_sizes(owned))) {}

Partition::Partition(const Communicator* comm, std::vector<GlobalIndex> starts)
    : comm_(comm), starts_(std::make_shared<const std::vector<GlobalIndex>>(std::move(starts))) {
  for (int r = 0; r < comm->size(); ++r) ranks_in_use_ += start(r) < start(r + 1) ? 1 : 0;
}

Neighbours Partition::owners(const std::vector<GlobalIndex>& ascending) const {
  Neighbours runs;
  for (Index k = 0; k < static_cast<Index>(ascending.size()); ++k) {
    if (runs.empty() || ascending[k] >= start(runs.back().rank + 1))
      runs.push_back({owner(ascending[k]), k, 0});
    ++runs.back().count;
  }
  return runs;
}

Partition Partition::gathered(GlobalIndex least) const {
  const int ranks = comm_->size();
  int run = 1;
  while (run < ranks && total() * run < least * ranks) run *= 2;
  if (run == 1) return *this;
  std::vector<GlobalIndex> merged = starts();
  for (int r = 0; r < ranks; ++r) merged[r] = start(std::min((r + run - 1) / run * run, ranks));
  return {comm_, std::move(merged)};
}

Partition Partition::rescaled(int times, int per) const {
  std::vector<GlobalIndex> scaled = starts();
  for (GlobalIndex& offset : scaled) offset = offset * times / per;
  return {comm_, std::move(scaled)};
}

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
