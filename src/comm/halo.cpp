#include "comm/halo.hpp"

#include "comm/look_up.hpp"
#include "comm/transport.hpp"
#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

void gather_words(const Exec& exec, const Array<Index>& indices, Size item_bytes, const void* items,
                  void* gathered) {
  const auto* from = static_cast<const std::uint32_t*>(items);
  auto* to = static_cast<std::uint32_t*>(gathered);
  const Size words = item_bytes / 4;
  for_each(exec, "gather halo", indices.size() * words,
           [=, index = indices.data()] PLINTHOS_DEVICE(Size k) {
             to[k] = from[index[k / words] * words + k % words];
           });
}

/// The runs of ascending ghosts that have one owner: the partition's offsets, among the ghosts.
Neighbours owners_of(const Exec& exec, const Partition& partition,
                     const Array<GlobalIndex>& ghosts) {
  if (ghosts.empty()) return {};
  const std::vector<Size> begins =
      look_up(exec, partition.starts(),
              [ghost = ghosts.data(), count = static_cast<Index>(ghosts.size())] PLINTHOS_DEVICE(
                  GlobalIndex start) -> Size { return lower_bound(ghost, 0, count, start); });
  Neighbours owners;
  for (int r = 0; r < partition.comm().size(); ++r) {
    const auto count = static_cast<Index>(begins[r + 1] - begins[r]);
    if (count > 0) owners.push_back({r, static_cast<Index>(begins[r]), count});
  }
  return owners;
}

template <class To, class From>
Array<To> shifted(const Exec& exec, const Array<From>& indices, GlobalIndex shift) {
  Array<To> result(exec, indices.size());
  for_each(exec, "shift indices", indices.size(),
           [=, from = indices.data(), to = result.data()] PLINTHOS_DEVICE(Size k) {
             to[k] = static_cast<To>(from[k] + shift);
           });
  return result;
}

/// Collective: sends global indices to their receivers, who do not know yet that any will come.
std::pair<Communicator::Senders, Array<GlobalIndex>> deliver(const Exec& exec,
                                                             const Communicator& comm,
                                                             const Neighbours& receivers,
                                                             const Array<GlobalIndex>& indices) {
  transport_of(exec, comm);  // while all ranks are here
  Communicator::Senders senders = comm.find_senders(receivers);
  Array<GlobalIndex> incoming(exec, item_count(senders.neighbours));
  exchange(exec, comm,
           {receivers, indices.data(), senders.neighbours, incoming.data(), sizeof(GlobalIndex)});
  return {std::move(senders), std::move(incoming)};
}

void grow(const Exec& exec, std::vector<Array<char>>& buffers, Size bytes) {
  if (buffers.empty() || buffers.back().size() < bytes) buffers.emplace_back(exec, bytes);
}

}  // namespace

Halo::Halo(const Exec& exec, Partition partition, const Array<GlobalIndex>& ghosts)
    : partition_(std::move(partition)) {
  if (comm().size() == 1) return;
  ghosts_ = sorted_distinct(exec, ghosts, partition_.total());
  owners_ = owners_of(exec, partition_, ghosts_);
  auto [readers, asked] = deliver(exec, comm(), owners_, ghosts_);
  is_shared_ = readers.exist_anywhere;
  readers_ = std::move(readers.neighbours);
  sent_ = shifted<Index>(exec, asked, -partition_.first());
}

Halo::Halo(const Exec& exec, Partition partition, Array<Index> sent, Neighbours readers)
    : partition_(std::move(partition)), sent_(std::move(sent)), readers_(std::move(readers)) {
  auto [owners, ghosts] =
      deliver(exec, comm(), readers_, shifted<GlobalIndex>(exec, sent_, partition_.first()));
  is_shared_ = owners.exist_anywhere;
  owners_ = std::move(owners.neighbours);
  ghosts_ = std::move(ghosts);
}

void Halo::reserve(const Exec& exec, Size item_bytes) const {
  if (is_idle()) return;
  grow(exec, outgoing_, sent_.size() * item_bytes);
  grow(exec, incoming_, ghost_count() * item_bytes);
  transport_of(exec, comm()).reserve(exec, outgoing_.back().size(), incoming_.back().size());
}

void Halo::start(const Exec& exec, const void* owned_items, Size item_bytes) const {
  if (is_idle()) return;
  char* outgoing = outgoing_.back().data();
  gather_words(exec, sent_, item_bytes, owned_items, outgoing);
  const Exchange messages{readers_, outgoing, owners_, incoming_.back().data(), item_bytes};
  comm().count(messages);
  transport_of(exec, comm()).start(exec, comm(), messages, true);
}

const void* Halo::finish(const Exec& exec) const {
  if (is_idle()) return nullptr;
  transport_of(exec, comm()).finish(exec, comm());
  return incoming_.back().data();
}

void Halo::update_bytes(const Exec& exec, void* extended, Size item_bytes) const {
  if (is_idle()) return;
  Array<char> outgoing(exec, sent_.size() * item_bytes);
  gather_words(exec, sent_, item_bytes, extended, outgoing.data());
  char* ghosts = static_cast<char*>(extended) + owned() * item_bytes;
  exchange(exec, comm(), {readers_, outgoing.data(), owners_, ghosts, item_bytes});
}

}  // namespace plinthos::PLINTHOS_BACKEND
