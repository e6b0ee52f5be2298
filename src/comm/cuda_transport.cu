// MPI as a transport for GPU memory, and the choice among the transports.
#include <algorithm>
#include <array>
#include <iostream>

#include "comm/environment.hpp"
#include "comm/nccl_transport.hpp"
#include "comm/transport_choice.hpp"
#include "exec/cuda_state.hpp"
#include "exec/error.hpp"
#include "exec/math.hpp"

namespace plinthos::on_cuda {
namespace {

/// What MPI reads or writes. It is never from the pool, which CUDA's IPC handles do not cover.
struct Buffer {
  std::shared_ptr<char> memory;
  Size bytes = 0;

  void reserve(const Exec& exec, Size wanted, bool is_pinned) {
    if (wanted <= bytes) return;
    exec.wait();  // for the last copy out of the old one
    // The buffers that are there stay, if this fails.
    const Size rounded = Size{1} << ceil_log2(larger(wanted, Size{1} << 20));
    if (is_pinned) {
      memory = exec.allocate_pinned(rounded);
    } else {
      char* allocated = nullptr;
      PLINTHOS_CUDA(cudaMalloc, &allocated, rounded);
      memory.reset(allocated, cudaFree);
    }
    bytes = rounded;
  }
};

/// MPI knows nothing of streams, so the host waits for the GPU before each exchange.
class MpiTransport : public Transport {
 public:
  MpiTransport(const Exec& exec, bool is_staged)
      : is_staged_(is_staged), sums_(exec.allocate_pinned(mailbox_bytes)) {}

  const char* name() const override { return is_staged_ ? "staged" : "mpi"; }

  void reserve(const Exec& exec, Size outgoing_bytes, Size incoming_bytes) override {
    outgoing_.reserve(exec, outgoing_bytes, is_staged_);
    incoming_.reserve(exec, incoming_bytes, is_staged_);
  }

  void start(const Exec& exec, const Communicator& comm, const Exchange& exchange,
             bool /*overlaps*/) override {
    exec.queue_copy(outgoing_.memory.get(), exchange.from, exchange.outgoing_bytes());
    exec.wait();  // also for the last copy out of the incoming buffer
    destination_ = exchange.to;
    arriving_bytes_ = exchange.incoming_bytes();
    comm.start({exchange.receivers, outgoing_.memory.get(), exchange.senders,
                incoming_.memory.get(), exchange.item_bytes});
  }

  void finish(const Exec& exec, const Communicator& comm) override {
    comm.finish();
    exec.queue_copy(destination_, incoming_.memory.get(), arriving_bytes_);
  }

  // So few values are quicker through the host, even where MPI could read the GPU's memory.
  void sum(const Exec& exec, const Communicator& comm, double* values, int count) override {
    auto* sums = reinterpret_cast<double*>(sums_.get());
    constexpr int most = mailbox_bytes / sizeof(double);
    for (int done = 0; done < count; done += most) {
      const int now = smaller(most, count - done);
      exec.queue_copy(sums, values + done, now * Size{sizeof(double)});
      exec.wait();
      comm.sum_in_place(sums, now);
      exec.queue_copy(values + done, sums, now * Size{sizeof(double)});
    }
  }

 private:
  bool is_staged_;
  std::shared_ptr<char> sums_;
  Buffer outgoing_;
  Buffer incoming_;
  void* destination_ = nullptr;
  Size arriving_bytes_ = 0;
};

/// Collective. NCCL refuses ranks that share one.
bool shares_gpu(const Exec& exec, const Communicator& comm) {
  std::array<char, MPI_MAX_PROCESSOR_NAME> host{};
  int length = 0;
  check_mpi(MPI_Get_processor_name(host.data(), &length), "MPI_Get_processor_name");
  std::array<char, 32> bus{};
  PLINTHOS_CUDA(cudaDeviceGetPCIBusId, bus.data(), bus.size(), exec.state().device);
  const auto mine = static_cast<Size>(std::hash<std::string>{}(text(host.data(), ' ', bus.data())));
  const std::vector<Size> all = comm.all_gather_sizes(mine);
  return std::count(all.begin(), all.end(), mine) > 1;
}

/// Collective: null unless every rank can use it.
std::shared_ptr<Transport> try_nccl(const Exec& exec, const Communicator& comm) {
  if (comm.any(shares_gpu(exec, comm)) || comm.any(nccl_obstacle().has_value())) return nullptr;
  std::shared_ptr<Transport> nccl;
  try {
    comm.collectively([&] { nccl = make_nccl_transport(comm); });
  } catch (const Error& error) {
    if (comm.rank() == 0) std::cerr << text("Plinthos: running without NCCL. ", error.what(), '\n');
    return nullptr;
  }
  return nccl;
}

}  // namespace

std::shared_ptr<Transport> choose_transport(const Exec& exec, const Communicator& comm) {
  const TransportKind named = named_transport(comm);
  if (named == TransportKind::nccl) {
    if (const std::optional<std::string> obstacle = nccl_obstacle())
      throw InputError(text("PLINTHOS_TRANSPORT is nccl, but ", *obstacle));
    return make_nccl_transport(comm);
  }
  if (named == TransportKind::staged) return std::make_shared<MpiTransport>(exec, true);
  const std::optional<bool> is_aware = mpi_reads_gpu_memory();
  if (named == TransportKind::mpi) {
    if (is_aware == false) {
      throw InputError(
          "PLINTHOS_TRANSPORT is mpi, but the MPI library says that it cannot read GPU "
          "memory: switch that on, or choose staged");
    }
    return std::make_shared<MpiTransport>(exec, false);
  }
  if (std::shared_ptr<Transport> nccl = try_nccl(exec, comm)) return nccl;
  return std::make_shared<MpiTransport>(exec, comm.any(is_aware != true));
}

}  // namespace plinthos::on_cuda
