// Checked MPI on a duplicate of the caller's communicator, with agreement on errors.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

#include "exec/types.hpp"

namespace plinthos {

/// What this rank has sent so far.
struct Traffic {
  Size messages = 0;
  Size bytes = 0;
  Size reductions = 0;

  Traffic operator-(const Traffic& before) const {
    return {messages - before.messages, bytes - before.bytes, reductions - before.reductions};
  }
};

/// A piece of memory to send to, or receive from, another rank.
struct Message {
  int rank = 0;
  void* data = nullptr;
  Size bytes = 0;
};

enum class Reduction { sum, min, max };

/// Inside `collectively`, a rank that throws meets the others at their next checkpoint, and all
/// throw the same exception. Every collective here starts with a checkpoint, except those of the
/// solve phase (`sum_in_place`, `start`, `finish`): their callers allocate nothing between them.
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
  const Traffic& traffic() const { return traffic_; }
  /// Whether the MPI library says that it reads and writes device memory.
  static bool is_cuda_aware();

  /// Runs `work` on every rank. If it throws on any, every rank throws the lowest such rank's
  /// ErrorData, as an InputError if its code is `input` and else as an Error.
  void collectively(const std::function<void()>& work) const;
  void checkpoint() const;

  double reduce(double value, Reduction how) const;
  std::int64_t reduce(std::int64_t value, Reduction how) const;
  std::vector<double> reduce(std::vector<double> values, Reduction how) const;
  bool any(bool value) const { return reduce(std::int64_t{value}, Reduction::max) != 0; }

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

  /// Given how many items this rank has for each rank, how many each has for this one.
  std::vector<Size> all_to_all(const std::vector<Size>& counts) const;

  /// Sends outgoing[r] to rank r. Item r of the result is what rank r sent here.
  template <class T>
  std::vector<std::vector<T>> deliver(std::vector<std::vector<T>> outgoing) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<Size> counts(size_);
    for (int r = 0; r < size_; ++r) counts[r] = static_cast<Size>(outgoing[r].size());
    const std::vector<Size> expected = all_to_all(counts);
    std::vector<std::vector<T>> incoming(size_);
    std::vector<Message> sends;
    std::vector<Message> receives;
    for (int r = 0; r < size_; ++r) {
      if (r == rank_) continue;
      incoming[r].resize(expected[r]);
      sends.push_back({r, outgoing[r].data(), counts[r] * Size{sizeof(T)}});
      receives.push_back({r, incoming[r].data(), expected[r] * Size{sizeof(T)}});
    }
    incoming[rank_] = std::move(outgoing[rank_]);
    exchange(sends, receives);
    return incoming;
  }

  /// Sends and receives at once, and waits for both.
  void exchange(const std::vector<Message>& sends, const std::vector<Message>& receives) const;

  void sum_in_place(double* values, int count) const;
  void start(const std::vector<Message>& sends, const std::vector<Message>& receives) const;
  void finish() const;

 private:
  std::vector<Size> all_gather_sizes(Size mine) const;
  void all_gather_bytes(const void* mine, void* all, const std::vector<Size>& bytes) const;
  void all_reduce(void* values, int count, MPI_Datatype type, Reduction how) const;
  void agree(const std::exception* failure) const;

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  mutable std::vector<MPI_Request> requests_;
  mutable Traffic traffic_;
};

}  // namespace plinthos
