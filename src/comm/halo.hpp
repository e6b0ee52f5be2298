// The indices that a rank reads but does not own, and how their values arrive.
#pragma once

#include <memory>
#include <vector>

#include "comm/partition.hpp"
#include "exec/array.hpp"
#include "exec/math.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Global numbers for kernels.
struct Numbering {
  GlobalIndex first;
  Index owned;
  Index ghost_count;
  const GlobalIndex* ghosts;

  constexpr GlobalIndex operator()(Index local) const {
    return local < owned ? first + local : ghosts[local - owned];
  }
  constexpr bool owns(GlobalIndex global) const {
    return first <= global && global < first + owned;
  }
  /// Of an owned index or a ghost. Any other gets a number from `owned` to one past the last ghost.
  constexpr Index local(GlobalIndex global) const {
    return owns(global) ? static_cast<Index>(global - first)
                        : owned + lower_bound(ghosts, 0, ghost_count, global);
  }
};

/// Local indices count the owned ones first and then the ghosts, each in ascending global order.
/// An "extended" array has an item for every local index. On one rank there are no ghosts.
class Halo {
 public:
  /// Without ghosts on any rank.
  explicit Halo(Partition partition) : partition_(std::move(partition)) {}
  /// Collective. The ghosts may come in any order, and repeat.
  Halo(const Exec& exec, Partition partition, const Array<GlobalIndex>& ghosts);
  /// Collective, from the other side: the owned indices that others are to have as ghosts, in
  /// ascending order for each reader.
  Halo(const Exec& exec, Partition partition, Array<Index> sent, Neighbours readers);

  const Partition& partition() const { return partition_; }
  const Communicator& comm() const { return partition_.comm(); }
  /// Whether any rank has ghosts. If none has, as on a gathered level, each works as one alone.
  bool is_shared() const { return is_shared_; }
  Index owned() const { return partition_.owned(); }
  Index ghost_count() const { return static_cast<Index>(ghosts_.size()); }
  Index extended() const { return owned() + ghost_count(); }
  const Array<GlobalIndex>& ghosts() const { return ghosts_; }
  const Neighbours& owners() const { return owners_; }
  Numbering numbering() const {
    return {partition_.first(), owned(), ghost_count(), ghosts_.data()};
  }

  /// The owned indices that other ranks have as ghosts, rank by rank.
  const Array<Index>& sent() const { return sent_; }
  const Neighbours& readers() const { return readers_; }

  /// Collective, for setup: fills the ghosts of an extended array with `width` items an index. It
  /// is no checkpoint.
  template <class T>
  void update(const Exec& exec, T* extended, int width = 1) const {
    static_assert(sizeof(T) % 4 == 0);
    update_bytes(exec, extended, width * Size{sizeof(T)});
  }

  /// For the solve phase, in three steps: reserve once; then start, do other work, and finish.
  /// The ghosts' values stay where `finish` says until the next start.
  void reserve(const Exec& exec, Size item_bytes) const;
  void start(const Exec& exec, const void* owned_items, Size item_bytes) const;
  const void* finish(const Exec& exec) const;

 private:
  bool is_idle() const { return readers_.empty() && owners_.empty(); }
  void update_bytes(const Exec& exec, void* extended, Size item_bytes) const;

  Partition partition_;
  bool is_shared_ = false;
  Array<GlobalIndex> ghosts_;
  Array<Index> sent_;
  Neighbours readers_;
  Neighbours owners_;
  /// The last of each is in use. Those before it stay for the graphs that hold their addresses.
  mutable std::vector<Array<char>> outgoing_;
  mutable std::vector<Array<char>> incoming_;
};

using SharedHalo = std::shared_ptr<const Halo>;

inline SharedHalo no_ghosts(const Partition& partition) {
  return std::make_shared<Halo>(partition);
}

/// Collective: with more ghosts, which may come in any order, repeat, and include owned indices.
SharedHalo widened(const Exec& exec, const SharedHalo& halo, const Array<GlobalIndex>& more);

/// Collective: the ranks that want it have every index.
SharedHalo halo_of_everything(const Exec& exec, const Partition& partition, bool is_wanted);

/// Lists node·size + first to node·size + first + count − 1, for each of the nodes.
void list_unknowns(const Exec& exec, const Array<GlobalIndex>& nodes, int size, int first,
                   int count, GlobalIndex* unknowns);

/// Local indices, and the halo that they refer to.
struct Localized {
  Array<Index> indices;
  SharedHalo halo;
};

/// Collective: turns global indices into local ones. A negative index becomes −1.
Localized localize(const Exec& exec, const Partition& partition, const Array<GlobalIndex>& global);
Localized localize(const Exec& exec, const Partition& partition, const Array<Index>& global);

/// Collective: the owned items, `width` an index, followed by the ghosts'. Without ghosts the
/// result borrows them.
template <class T>
Array<T> extend(const Exec& exec, const Halo& halo, const Array<T>& owned, int width = 1) {
  if (!halo.is_shared()) return owned.borrow();
  Array<T> extended(exec, Size{halo.extended()} * width);
  copy_items(exec, extended.data(), owned.data(), Size{halo.owned()} * width);
  halo.update(exec, extended.data(), width);
  return extended;
}

}  // namespace plinthos::PLINTHOS_BACKEND
