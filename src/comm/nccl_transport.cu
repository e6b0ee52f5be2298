#include "comm/nccl_transport.hpp"

#include "exec/error.hpp"

#ifndef PLINTHOS_HAS_NCCL

namespace plinthos::on_cuda {

std::optional<std::string> nccl_obstacle() {
  return "Plinthos was built without nccl.h";
}

std::shared_ptr<Transport> make_nccl_transport(const Communicator& /*comm*/) {
  throw Error(*nccl_obstacle());
}

}  // namespace plinthos::on_cuda

#else

#include "comm/nccl_clique.hpp"
#include "exec/cuda_state.hpp"

namespace plinthos::on_cuda {
namespace {

class NcclTransport : public Transport {
 public:
  explicit NcclTransport(const Communicator& comm) : clique_(take_clique(comm)) {
    // Its kernels must not queue behind the blocks of the product that they overlap.
    int lowest = 0;
    int highest = 0;
    PLINTHOS_CUDA(cudaDeviceGetStreamPriorityRange, &lowest, &highest);
    cudaStream_t stream = nullptr;
    PLINTHOS_CUDA(cudaStreamCreateWithPriority, &stream, cudaStreamNonBlocking, highest);
    side_.reset(stream, cudaStreamDestroy);
    cudaEvent_t event = nullptr;
    PLINTHOS_CUDA(cudaEventCreateWithFlags, &event, cudaEventDisableTiming);
    event_.reset(event, cudaEventDestroy);
  }

  const char* name() const override { return "nccl"; }
  bool is_on_stream() const override { return true; }

  void start(const Exec& exec, const Communicator& /*comm*/, const Exchange& exchange,
             bool overlaps) override {
    cudaStream_t stream = exec.state().stream.get();
    is_aside_ = overlaps && !exec.is_profiling();
    if (is_aside_) order(std::exchange(stream, side_.get()), side_.get());
    const Launch launch(exec, "exchange");
    const Size bytes = exchange.item_bytes;
    PLINTHOS_NCCL(ncclGroupStart, );
    for (const auto& [rank, begin, count] : exchange.receivers) {
      if (count == 0) continue;
      PLINTHOS_NCCL(ncclSend, static_cast<const char*>(exchange.from) + begin * bytes,
                    count * bytes, ncclChar, rank, clique_.get(), stream);
    }
    for (const auto& [rank, begin, count] : exchange.senders) {
      if (count == 0) continue;
      PLINTHOS_NCCL(ncclRecv, static_cast<char*>(exchange.to) + begin * bytes, count * bytes,
                    ncclChar, rank, clique_.get(), stream);
    }
    PLINTHOS_NCCL(ncclGroupEnd, );
    launch.finish();
  }

  void finish(const Exec& exec, const Communicator& /*comm*/) override {
    if (is_aside_) order(side_.get(), exec.state().stream.get());
  }

  void sum(const Exec& exec, const Communicator& /*comm*/, double* values, int count) override {
    PLINTHOS_NCCL(ncclAllReduce, values, values, count, ncclDouble, ncclSum, clique_.get(),
                  exec.state().stream.get());
  }

 private:
  /// Later work on one stream waits for the work so far on another.
  void order(cudaStream_t earlier, cudaStream_t later) const {
    PLINTHOS_CUDA(cudaEventRecord, event_.get(), earlier);
    PLINTHOS_CUDA(cudaStreamWaitEvent, later, event_.get(), 0);
  }

  std::shared_ptr<ncclComm> clique_;
  std::shared_ptr<CUstream_st> side_;
  Event event_;
  bool is_aside_ = false;
};

}  // namespace

std::shared_ptr<Transport> make_nccl_transport(const Communicator& comm) {
  return std::make_shared<NcclTransport>(comm);
}

}  // namespace plinthos::on_cuda

#endif
