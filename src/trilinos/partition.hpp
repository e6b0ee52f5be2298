// The engine's numbering of rows: from 0, in consecutive ranges, in rank order.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "comm/communicator.hpp"

namespace plinthos {

class Partition {
 public:
  /// Collective.
  Partition(const Communicator& comm, Size my_rows) : starts_(comm.size() + 1) {
    const std::vector<GlobalIndex> counts = comm.all_gather(std::vector<GlobalIndex>{my_rows});
    std::partial_sum(counts.begin(), counts.end(), starts_.begin() + 1);
  }

  GlobalIndex first(int rank) const { return starts_[rank]; }
  GlobalIndex total() const { return starts_.back(); }
  int owner(GlobalIndex row) const {
    const auto next = std::upper_bound(starts_.begin(), starts_.end(), row);
    return static_cast<int>(next - starts_.begin()) - 1;
  }

 private:
  std::vector<GlobalIndex> starts_;
};

}  // namespace plinthos
