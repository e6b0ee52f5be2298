// Which rank owns which rows.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "comm/communicator.hpp"

namespace plinthos {

/// Rank r owns the consecutive global indices [start(r), start(r + 1)). Copies share the offsets.
class Partition {
 public:
  Partition() = default;
  /// Collective.
  Partition(const Communicator& comm, Index owned);

  const Communicator& comm() const { return *comm_; }
  const std::vector<GlobalIndex>& starts() const { return *starts_; }
  GlobalIndex start(int rank) const { return starts()[rank]; }
  GlobalIndex first() const { return start(comm_->rank()); }
  Index owned() const { return static_cast<Index>(start(comm_->rank() + 1) - first()); }
  GlobalIndex total() const { return starts().back(); }
  bool owns(GlobalIndex index) const { return first() <= index && index < first() + owned(); }
  int ranks_in_use() const { return ranks_in_use_; }

  int owner(GlobalIndex index) const {
    const auto next = std::upper_bound(starts().begin(), starts().end(), index);
    return static_cast<int>(next - starts().begin()) - 1;
  }

  /// The runs of ascending indices that have one owner.
  Neighbours owners(const std::vector<GlobalIndex>& ascending) const;

  /// The same indices, with runs of neighbouring ranks merged until they average `least` each.
  Partition gathered(GlobalIndex least) const;

  /// With `times` indices for each `per` of these.
  Partition rescaled(int times, int per) const;

 private:
  Partition(const Communicator* comm, std::vector<GlobalIndex> starts);

  const Communicator* comm_ = nullptr;
  std::shared_ptr<const std::vector<GlobalIndex>> starts_;
  int ranks_in_use_ = 0;
};

/// Given the rank that owns each row of an application, each row's index in the partition. An
/// InputError calls the owners by `name`.
std::vector<GlobalIndex> numbers_by_owner(const Partition& partition,
                                          std::vector<GlobalIndex> owners, const char* name);

}  // namespace plinthos
