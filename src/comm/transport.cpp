#include "comm/transport.hpp"

#ifdef PLINTHOS_FOR_CUDA
#include "exec/cuda_state.hpp"
#endif

namespace plinthos::PLINTHOS_BACKEND {

void use_transport([[maybe_unused]] const Exec& exec, const Communicator& comm,
                   std::shared_ptr<Transport> transport) {
#ifdef PLINTHOS_FOR_CUDA
  exec.state().host_carries_messages = !transport->is_on_stream();
  exec.state().traffic_on_stream = transport->is_on_stream() ? &comm.traffic() : nullptr;
#endif
  comm.transport() = std::move(transport);
}

Transport& transport_of(const Exec& exec, const Communicator& comm) {
  if (!comm.transport()) use_transport(exec, comm, choose_transport(exec, comm));
  return *static_cast<Transport*>(comm.transport().get());
}

void exchange(const Exec& exec, const Communicator& comm, const Exchange& messages) {
  if (messages.receivers.empty() && messages.senders.empty()) return;
  Transport& transport = transport_of(exec, comm);
  transport.reserve(exec, messages.outgoing_bytes(), messages.incoming_bytes());
  comm.among_neighbours(messages, [&](const Exchange& part) {
    comm.count(part);
    transport.start(exec, comm, part, false);
    transport.finish(exec, comm);
  });
}

void sum_in_place(const Exec& exec, const Communicator& comm, double* values, int count) {
  Transport& transport = transport_of(exec, comm);
  ++comm.traffic().reductions;
  transport.sum(exec, comm, values, count);
}

}  // namespace plinthos::PLINTHOS_BACKEND
