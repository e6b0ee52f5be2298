// Exchanges and sums of the back end's memory, in the order of the execution space's other work.
#pragma once

#include "comm/communicator.hpp"
#include "exec/exec.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// One exchange is under way at a time. No call but `reserve` allocates.
class Transport {
 public:
  virtual ~Transport() = default;

  /// "staged", "mpi" or "nccl".
  virtual const char* name() const = 0;
  /// Whether the host never waits for it, so that a graph can hold its calls.
  virtual bool is_on_stream() const { return false; }
  /// Makes room for exchanges of up to these sizes.
  virtual void reserve(const Exec& /*exec*/, Size /*outgoing_bytes*/, Size /*incoming_bytes*/) {}

  /// Sends what the work so far has written. If `overlaps`, work will be queued before `finish`.
  virtual void start(const Exec& exec, const Communicator& comm, const Exchange& exchange,
                     bool overlaps) = 0;
  /// Later work finds what was received.
  virtual void finish(const Exec& exec, const Communicator& comm) = 0;
  /// Collective.
  virtual void sum(const Exec& exec, const Communicator& comm, double* values, int count) = 0;
};

/// Collective: the one that PLINTHOS_TRANSPORT names, or else the fastest that all ranks can use.
std::shared_ptr<Transport> choose_transport(const Exec& exec, const Communicator& comm);

/// From now on the communicator's ranks use this one, and the execution space's graphs follow it.
void use_transport(const Exec& exec, const Communicator& comm,
                   std::shared_ptr<Transport> transport);

/// For several ranks. The first call chooses it, and is collective.
Transport& transport_of(const Exec& exec, const Communicator& comm);

/// For setup: a whole exchange, which a neighbour that has thrown does not hold up.
void exchange(const Exec& exec, const Communicator& comm, const Exchange& messages);

/// For the solve phase, on several ranks: each value becomes its sum over all of them.
void sum_in_place(const Exec& exec, const Communicator& comm, double* values, int count);

}  // namespace plinthos::PLINTHOS_BACKEND
