// The indices that a rank reads but does not own, and how their values arrive.
#pragma once

#include <memory>
#include <vector>

#include "comm/ghost_plan.hpp"
#include "exec/array.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Global numbers for kernels.
struct Numbering {
  GlobalIndex first;
  Index owned;
  const GlobalIndex* ghosts;

  constexpr GlobalIndex operator()(Index local) const {
    return local < owned ? first + local : ghosts[local - owned];
  }
};

/// Local indices count the owned ones first and then the ghosts, each in ascending global order.
/// An "extended" array has an item for every local index. On one rank there are no ghosts.
class Halo {
 public:
  /// Collective. The ghosts may come in any order, and repeat.
  Halo(const Exec& exec, Partition partition, std::vector<GlobalIndex> ghosts);

  const Partition& partition() const { return partition_; }
  const Communicator& comm() const { return partition_.comm(); }
  Index owned() const { return partition_.owned(); }
  Index ghost_count() const { return static_cast<Index>(ghosts_.size()); }
  Index extended() const { return owned() + ghost_count(); }
  const std::vector<GlobalIndex>& ghosts() const { return ghosts_; }
  Numbering numbering() const { return {partition_.first(), owned(), device_ghosts_.data()}; }
  GlobalIndex global(Index local) const {
    return Numbering{partition_.first(), owned(), ghosts_.data()}(local);
  }
  Index local(GlobalIndex global) const;

  /// The owned indices that other ranks have as ghosts, rank by rank.
  const Array<Index>& sent() const { return sent_; }
  const std::vector<Neighbour>& readers() const { return readers_; }

  /// Collective, for setup: fills the ghosts of an extended array with `width` items an index.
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
  /// The items going one way: in the back end's memory and, unless MPI can read that, pinned.
  struct Buffer {
    Array<char> items;
    std::shared_ptr<char> pinned;
    std::vector<Message> messages;

    char* for_mpi() { return pinned ? pinned.get() : items.data(); }
    void reserve(const Exec& exec, Size bytes);
    void address(const std::vector<Neighbour>& neighbours, Size item_bytes);
  };

  void update_bytes(const Exec& exec, void* extended, Size item_bytes) const;

  Partition partition_;
  std::vector<GlobalIndex> ghosts_;
  Array<GlobalIndex> device_ghosts_;
  Array<Index> sent_;
  std::vector<Neighbour> readers_;
  std::vector<Neighbour> owners_;
  mutable Buffer outgoing_;
  mutable Buffer incoming_;
  mutable Size bytes_in_flight_ = 0;
};

using SharedHalo = std::shared_ptr<const Halo>;

/// Local indices, and the halo that they refer to.
struct Localized {
  Array<Index> indices;
  SharedHalo halo;
};

/// Collective: turns global indices into local ones. A negative index becomes −1.
Localized localize(const Exec& exec, const Partition& partition, const Array<GlobalIndex>& global);

/// Collective: the owned items, `width` an index, followed by the ghosts'. Without ghosts the
/// result borrows them.
template <class T>
Array<T> extend(const Exec& exec, const Halo& halo, const Array<T>& owned, int width = 1) {
  if (halo.comm().size() == 1) return owned.borrow();
  Array<T> extended(exec, Size{halo.extended()} * width);
  copy_items(exec, extended.data(), owned.data(), Size{halo.owned()} * width);
  halo.update(exec, extended.data(), width);
  return extended;
}

}  // namespace plinthos::PLINTHOS_BACKEND
