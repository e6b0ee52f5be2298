// Checked MPI on a duplicate of the caller's communicator, with agreement on errors.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

#include "exec/traffic.hpp"

namespace plinthos {

/// Consecutive items of an array that cross to or from one rank.
struct Neighbour {
  int rank;
  Index begin;
  Index count;
};

/// In ascending order of rank, and of items, with no gaps.
using Neighbours = std::vector<Neighbour>;

inline Size item_count(const Neighbours& neighbours) {
  return neighbours.empty() ? 0 : Size{neighbours.back().begin} + neighbours.back().count;
}

/// One step's messages: `from` is cut up among the receivers, and `to` among the senders.
struct Exchange {
  const Neighbours& receivers;
  const void* from;
  const Neighbours& senders;
  void* to;
  Size item_bytes;

  Size outgoing_bytes() const { return item_count(receivers) * item_bytes; }
  Size incoming_bytes() const { return item_count(senders) * item_bytes; }
};

enum class Reduction { sum, min, max };

class Wire;
struct Ballot;

/// Inside `collectively`, a rank that throws meets the others at their next checkpoint, and all
/// throw the same exception. Every collective here is a checkpoint at no extra cost, except those
/// of the solve phase (`sum_in_place`, `start`, `finish`): their callers allocate nothing between
/// them. `among_neighbours` is safe from a rank that has thrown, but is no checkpoint.
class Communicator {
 public:
  /// MPI_COMM_NULL gives one rank that never calls MPI.
  explicit Communicator(MPI_Comm callers);
  ~Communicator();
  Communicator(Communicator&& other) noexcept;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }
  /// The duplicate, or MPI_COMM_NULL where there is one rank.
  MPI_Comm mpi() const { return comm_; }
  Traffic& traffic() const { return traffic_; }
  /// Null where there is one rank.
  std::shared_ptr<Wire>& wire() { return wire_; }
  /// Where comm/transport.hpp keeps what carries the back end's memory between these ranks.
  std::shared_ptr<void>& transport() const { return transport_; }

  /// Runs `work` on every rank. If it throws on any, every rank throws the lowest such rank's
  /// ErrorData, as an InputError if its code is `input` and else as an Error.
  void collectively(const std::function<void()>& work) const;
  void checkpoint() const;

  double reduce(double value, Reduction how) const;
  std::int64_t reduce(std::int64_t value, Reduction how) const;
  std::vector<double> reduce(std::vector<double> values, Reduction how) const;
  bool any(bool value) const { return reduce(std::int64_t{value}, Reduction::max) != 0; }

  /// Each rank's number.
  std::vector<Size> all_gather_sizes(Size mine) const;

  /// The items of all ranks, in rank order.
  template <class T>
  std::vector<T> all_gather(const std::vector<T>& mine) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::vector<Size> bytes = all_gather_sizes(static_cast<Size>(mine.size() * sizeof(T)));
    Size total = 0;
    for (const Size part : bytes) total += part;
    std::vector<T> all(total / sizeof(T));
    all_gather_bytes(mine.data(), all.data(), bytes);
    return all;
  }

  struct Senders {
    Neighbours neighbours;
    bool exist_anywhere;  ///< whether any rank has a receiver
  };
  /// Given how many items this rank has for which ranks, which have how many for this one. Its cost
  /// does not depend on the ranks that have none.
  Senders find_senders(const Neighbours& receivers) const;

  /// Sends the items, in host memory, to their receivers. Returns what came here, in rank order.
  template <class T>
  std::vector<T> deliver(const Neighbours& receivers, const T* items, const Neighbours& senders,
                         Size width = 1) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> incoming(item_count(senders) * width);
    exchange({receivers, items, senders, incoming.data(), width * Size{sizeof(T)}});
    return incoming;
  }

  /// For setup: calls carry(exchange). Where a neighbour has thrown, the others still get their
  /// messages, so that none is left under way, and then this throws.
  void among_neighbours(const Exchange& exchange,
                        const std::function<void(const Exchange&)>& carry) const;

  /// Of host memory, or of any that the MPI library reads. They leave the counting to the caller.
  void sum_in_place(double* values, int count) const;
  void start(const Exchange& exchange) const;
  void finish() const;
  /// Adds to the traffic.
  void count(const Exchange& exchange) const;

 private:
  void exchange(const Exchange& exchange) const;
  void all_gather_bytes(const void* mine, void* all, const std::vector<Size>& bytes) const;
  void vote(Ballot& ballot) const;
  void withdraw(const std::exception* failure) const;
  void throw_if_failed(const Ballot& ballot, const std::exception* failure) const;

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  std::shared_ptr<Wire> wire_;
  mutable std::shared_ptr<void> transport_;
  mutable std::vector<MPI_Request> requests_;
  mutable Traffic traffic_;
};

}  // namespace plinthos
