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
  owners = partition.owners(ghosts);
  readers = comm.find_senders(owners).neighbours;
  for (const GlobalIndex asked : comm.deliver(owners, ghosts.data(), readers))
    sent.push_back(static_cast<Index>(asked - first));
}

Index GhostPlan::local(GlobalIndex global) const {
  if (first <= global && global < first + owned) return static_cast<Index>(global - first);
  return owned + static_cast<Index>(std::lower_bound(ghosts.begin(), ghosts.end(), global) -
                                    ghosts.begin());
}

}  // namespace plinthos
