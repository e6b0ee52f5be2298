// The host back end hands its memory to MPI as it is.
#include "comm/transport.hpp"
#include "comm/transport_choice.hpp"

namespace plinthos::on_host {
namespace {

class HostTransport : public Transport {
 public:
  const char* name() const override { return "mpi"; }

  void start(const Exec& /*exec*/, const Communicator& comm, const Exchange& exchange,
             bool /*overlaps*/) override {
    comm.start(exchange);
  }

  void finish(const Exec& /*exec*/, const Communicator& comm) override { comm.finish(); }

  void sum(const Exec& /*exec*/, const Communicator& comm, double* values, int count) override {
    comm.sum_in_place(values, count);
  }
};

}  // namespace

std::shared_ptr<Transport> choose_transport(const Exec& /*exec*/, const Communicator& comm) {
  named_transport(comm);  // a mistake in it is refused on either back end
  return std::make_shared<HostTransport>();
}

}  // namespace plinthos::on_host
