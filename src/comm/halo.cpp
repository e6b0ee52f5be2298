#include "comm/halo.hpp"

#include <algorithm>

#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

void gather_words(const Exec& exec, const Array<Index>& indices, Size words, const void* items,
                  void* gathered) {
  const auto* from = static_cast<const std::uint32_t*>(items);
  auto* to = static_cast<std::uint32_t*>(gathered);
  for_each(exec, "gather halo", indices.size() * words,
           [=, index = indices.data()] PLINTHOS_DEVICE(Size k) {
             to[k] = from[index[k / words] * words + k % words];
           });
}

}  // namespace

Halo::Halo(const Exec& exec, Partition partition, std::vector<GlobalIndex> ghosts)
    : partition_(std::move(partition)) {
  if (comm().size() == 1) return;
  GhostPlan plan(partition_, std::move(ghosts));
  ghosts_ = std::move(plan.ghosts);
  owners_ = std::move(plan.owners);
  readers_ = std::move(plan.readers);
  device_ghosts_ = upload(exec, ghosts_);
  sent_ = upload(exec, plan.sent);
}

Index Halo::local(GlobalIndex global) const {
  if (partition_.owns(global)) return static_cast<Index>(global - partition_.first());
  return owned() + lower_bound(ghosts_.data(), 0, ghost_count(), global);
}

void Halo::Buffer::reserve(const Exec& exec, Size bytes) {
  if (bytes <= items.size()) return;
  if (is_gpu && !Communicator::is_cuda_aware()) pinned = exec.allocate_pinned(bytes);
  items = Array<char>(exec, bytes);
}

void Halo::Buffer::address(const std::vector<Neighbour>& neighbours, Size item_bytes) {
  messages.clear();
  for (const Neighbour& other : neighbours) {
    messages.push_back(
        {other.rank, for_mpi() + other.begin * item_bytes, other.count * item_bytes});
  }
}

void Halo::reserve(const Exec& exec, Size item_bytes) const {
  outgoing_.reserve(exec, sent_.size() * item_bytes);
  incoming_.reserve(exec, ghost_count() * item_bytes);
}

void Halo::start(const Exec& exec, const void* owned_items, Size item_bytes) const {
  if (readers_.empty() && owners_.empty()) return;
  gather_words(exec, sent_, item_bytes / 4, owned_items, outgoing_.for_mpi());
  exec.wait();  // also for the last readers of the incoming buffer
  outgoing_.address(readers_, item_bytes);
  incoming_.address(owners_, item_bytes);
  bytes_in_flight_ = ghost_count() * item_bytes;
  comm().start(outgoing_.messages, incoming_.messages);
}

const void* Halo::finish(const Exec& exec) const {
  comm().finish();
  if (incoming_.pinned) {
    exec.queue_copy(incoming_.items.data(), incoming_.pinned.get(), bytes_in_flight_);
  }
  return incoming_.items.data();
}

void Halo::update_bytes(const Exec& exec, void* extended, Size item_bytes) const {
  if (comm().size() == 1) return;
  reserve(exec, item_bytes);
  comm().checkpoint();
  start(exec, extended, item_bytes);
  exec.queue_copy(static_cast<char*>(extended) + owned() * item_bytes, finish(exec),
                  ghost_count() * item_bytes);
}

Localized localize(const Exec& exec, const Partition& partition, const Array<GlobalIndex>& global) {
  const GlobalIndex* index = global.data();
  const GlobalIndex first = partition.first();
  const Index owned = partition.owned();
  const auto count = static_cast<Index>(global.size());

  std::vector<GlobalIndex> ghosts;
  if (partition.comm().size() > 1) {
    const Array<Index> places = select(exec, count, [=] PLINTHOS_DEVICE(Index k) {
      return index[k] >= 0 && (index[k] < first || index[k] >= first + owned);
    });
    Array<GlobalIndex> found(exec, places.size());
    gather_words(exec, places, sizeof(GlobalIndex) / 4, index, found.data());
    ghosts = download(exec, found);
  }
  Localized result{Array<Index>(exec, count),
                   std::make_shared<Halo>(exec, partition, std::move(ghosts))};
  const GlobalIndex* sorted = result.halo->numbering().ghosts;
  const Index ghost_count = result.halo->ghost_count();
  for_each(exec, "localize", count, [=, local = result.indices.data()] PLINTHOS_DEVICE(Index k) {
    const GlobalIndex g = index[k];
    if (g < 0) {
      local[k] = -1;
    } else if (g >= first && g < first + owned) {
      local[k] = static_cast<Index>(g - first);
    } else {
      local[k] = owned + lower_bound(sorted, 0, ghost_count, g);
    }
  });
  return result;
}

}  // namespace plinthos::PLINTHOS_BACKEND
