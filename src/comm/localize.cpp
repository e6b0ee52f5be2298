// Making halos from lists of global indices, which stay in the back end's memory.
#include "comm/halo.hpp"
#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// One pass numbers the owned indices and lists the places of the others, which are few.
template <class Global>
Localized localize_any(const Exec& exec, const Partition& partition, const Array<Global>& global) {
  const auto count = static_cast<Index>(global.size());
  const bool is_alone = partition.comm().size() == 1;
  Array<Index> indices(exec, count);
  Array<Index> places(exec, is_alone ? 0 : count);
  Array<Index> place_count = zeros<Index>(exec, is_alone ? 0 : 1);
  const Global* index = global.data();
  Index* local = indices.data();
  Index* place = places.data();
  for_each(exec, "localize", count,
           [=, mine = Halo(partition).numbering(),
            listed = place_count.data()] PLINTHOS_DEVICE(Index k) {
             const GlobalIndex g = index[k];
             local[k] = mine.owns(g) ? static_cast<Index>(g - mine.first) : -1;
             if (g >= 0 && !mine.owns(g)) place[atomic_add(listed, 1)] = k;
           });
  if (is_alone) return {std::move(indices), no_ghosts(partition)};

  Array<GlobalIndex> ghosts(exec, count > 0 ? fetch(exec, place_count.data()) : 0);
  for_each(exec, "list ghosts", ghosts.size(),
           [=, ghost = ghosts.data()] PLINTHOS_DEVICE(Size t) { ghost[t] = index[place[t]]; });
  const auto halo = std::make_shared<Halo>(exec, partition, ghosts);
  for_each(exec, "number ghosts", ghosts.size(),
           [=, ghost = ghosts.data(), numbering = halo->numbering()] PLINTHOS_DEVICE(Size t) {
             local[place[t]] = numbering.local(ghost[t]);
           });
  return {std::move(indices), halo};
}

}  // namespace

Localized localize(const Exec& exec, const Partition& partition, const Array<GlobalIndex>& global) {
  return localize_any(exec, partition, global);
}

Localized localize(const Exec& exec, const Partition& partition, const Array<Index>& global) {
  return localize_any(exec, partition, global);
}

SharedHalo widened(const Exec& exec, const SharedHalo& halo, const Array<GlobalIndex>& more) {
  if (halo->comm().size() == 1) return halo;
  Array<GlobalIndex> ghosts(exec, halo->ghost_count() + more.size());
  copy_items(exec, ghosts.data(), halo->ghosts().data(), halo->ghost_count());
  Array<Index> added = zeros<Index>(exec, 1);
  for_each(exec, "add ghosts", more.size(),
           [old = halo->numbering(), index = more.data(), count = added.data(),
            next = ghosts.data() + halo->ghost_count()] PLINTHOS_DEVICE(Size k) {
             const Index local = old.local(index[k]);
             if (local == old.owned + old.ghost_count || old(local) != index[k])
               next[atomic_add(count, 1)] = index[k];
           });
  const Size count = halo->ghost_count() + (more.empty() ? 0 : fetch(exec, added.data()));
  return std::make_shared<Halo>(exec, halo->partition(),
                                Array<GlobalIndex>::borrow(ghosts.data(), count));
}

SharedHalo halo_of_everything(const Exec& exec, const Partition& partition, bool is_wanted) {
  Array<GlobalIndex> ghosts(exec, is_wanted ? partition.total() - partition.owned() : 0);
  for_each(
      exec, "list ghosts", ghosts.size(),
      [first = partition.first(), owned = partition.owned(),
       ghost = ghosts.data()] PLINTHOS_DEVICE(Size k) { ghost[k] = k < first ? k : k + owned; });
  return std::make_shared<Halo>(exec, partition, ghosts);
}

void list_unknowns(const Exec& exec, const Array<GlobalIndex>& nodes, int size, int first,
                   int count, GlobalIndex* unknowns) {
  for_each(exec, "list unknowns", nodes.size() * count,
           [=, node = nodes.data()] PLINTHOS_DEVICE(Size k) {
             unknowns[k] = node[k / count] * size + first + k % count;
           });
}

}  // namespace plinthos::PLINTHOS_BACKEND
