// Which rank owns which rows.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "comm/communicator.hpp"

namespace plinthos {

/// Rank r owns the consecutive global indices [start(r), start(r + 1)).
class Partition {
 public:
  Partition() = default;

  /// Collective.
  Partition(const Communicator& comm, Index owned) : comm_(&comm), starts_(comm.size() + 1) {
    const std::vector<GlobalIndex> counts = comm.all_gather(std::vector<GlobalIndex>{owned});
    std::partial_sum(counts.begin(), counts.end(), starts_.begin() + 1);
  }

  const Communicator& comm() const { return *comm_; }
  GlobalIndex start(int rank) const { return starts_[rank]; }
  GlobalIndex first() const { return start(comm_->rank()); }
  Index owned() const { return static_cast<Index>(start(comm_->rank() + 1) - first()); }
  GlobalIndex total() const { return starts_.back(); }
  bool owns(GlobalIndex index) const { return first() <= index && index < first() + owned(); }

  int owner(GlobalIndex index) const {
    const auto next = std::upper_bound(starts_.begin(), starts_.end(), index);
    return static_cast<int>(next - starts_.begin()) - 1;
  }

  int ranks_in_use() const {
    int ranks = 0;
    for (int r = 0; r < comm_->size(); ++r) ranks += start(r) < start(r + 1) ? 1 : 0;
    return ranks;
  }

  /// The same indices, with runs of neighbouring ranks merged until they average `least` each.
  Partition gathered(GlobalIndex least) const {
    const int ranks = comm_->size();
    int run = 1;
    while (run < ranks && total() * run < least * ranks) run *= 2;
    Partition merged = *this;
    for (int r = 0; r < ranks; ++r) {
      merged.starts_[r] = starts_[std::min((r + run - 1) / run * run, ranks)];
    }
    return merged;
  }

  /// With `times` indices for each `per` of these.
  Partition rescaled(int times, int per) const {
    Partition result = *this;
    for (GlobalIndex& start : result.starts_) start = start * times / per;
    return result;
  }

 private:
  const Communicator* comm_ = nullptr;
  std::vector<GlobalIndex> starts_;
};

/// Given the rank that owns each row of an application, each row's index in the partition. An
/// InputError calls the owners by `name`.
std::vector<GlobalIndex> numbers_by_owner(const Partition& partition,
                                          std::vector<GlobalIndex> owners, const char* name);

}  // namespace plinthos
