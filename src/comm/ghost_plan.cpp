#include "comm/ghost_plan.hpp"

#include <algorithm>

namespace plinthos {

GhostPlan::GhostPlan(const Partition& partition, std::vector<GlobalIndex> read)
    : first(partition.first()), owned(partition.owned()), ghosts(std::move(read)) {
  const auto is_owned = [&](GlobalIndex index) { return partition.owns(index); };
  ghosts.erase(std::remove_if(ghosts.begin(), ghosts.end(), is_owned), ghosts.end());
  std::sort(ghosts.begin(), ghosts.end());
  ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
  ghosts.shrink_to_fit();

  const Communicator& comm = partition.comm();
  std::vector<std::vector<Index>> wanted(comm.size());
  for (Index k = 0; k < static_cast<Index>(ghosts.size()); ++k) {
    const int owner = partition.owner(ghosts[k]);
    if (wanted[owner].empty()) owners.push_back({owner, k, 0});
    ++owners.back().count;
    wanted[owner].push_back(static_cast<Index>(ghosts[k] - partition.start(owner)));
  }
  const auto asked = comm.deliver(std::move(wanted));
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (asked[rank].empty()) continue;
    readers.push_back(
        {rank, static_cast<Index>(sent.size()), static_cast<Index>(asked[rank].size())});
    sent.insert(sent.end(), asked[rank].begin(), asked[rank].end());
  }
}

Index GhostPlan::local(GlobalIndex global) const {
  if (first <= global && global < first + owned) return static_cast<Index>(global - first);
  return owned + static_cast<Index>(std::lower_bound(ghosts.begin(), ghosts.end(), global) -
                                    ghosts.begin());
}

}  // namespace plinthos
