// Copies to, from and within the GPU, each size in the way that is fastest for it.
#include <cstring>

#include "exec/cuda_state.hpp"
#include "exec/math.hpp"
#include "exec/threads.hpp"

namespace plinthos::on_cuda {
namespace {

constexpr Size workers = 8;
constexpr Size slot_bytes = Size{2} << 20;
constexpr Size least_share = Size{256} << 10;  ///< of a worker

cudaPointerAttributes attributes_of(const void* memory) {
  cudaPointerAttributes attributes{};
  PLINTHOS_CUDA(cudaPointerGetAttributes, &attributes, memory);
  return attributes;
}

bool is_pageable(const void* memory) {
  return attributes_of(memory).type == cudaMemoryTypeUnregistered;
}

void copy_through(const Exec& exec, Size worker, char* to, const char* from, Size bytes,
                  bool is_upload) {
  const Device& device = *exec.state().shared;
  PLINTHOS_CUDA(cudaSetDevice, exec.state().device);
  const Size pieces = divide_up(bytes, slot_bytes);
  const auto length = [&](Size k) { return smaller(slot_bytes, bytes - k * slot_bytes); };
  const auto slot = [&](Size k) {
    return device.staging.get() + (2 * worker + k % 2) * slot_bytes;
  };
  const auto event = [&](Size k) { return device.staging_events[2 * worker + k % 2].get(); };
  const auto send = [&](Size k) {
    exec.queue_copy(is_upload ? to + k * slot_bytes : slot(k),
                    is_upload ? slot(k) : from + k * slot_bytes, length(k));
    PLINTHOS_CUDA(cudaEventRecord, event(k), exec.state().stream.get());
  };
  if (!is_upload) send(0);
  for (Size k = 0; k < pieces; ++k) {
    if (!is_upload && k + 1 < pieces) send(k + 1);
    PLINTHOS_CUDA(cudaEventSynchronize, event(k));
    std::memcpy(is_upload ? slot(k) : to + k * slot_bytes,
                is_upload ? from + k * slot_bytes : slot(k), length(k));
    if (is_upload) send(k);
  }
}

/// The driver moves pageable memory at a sixth of the bus's speed. So several host threads each
/// fill or drain one pinned slot while another of theirs crosses the bus.
void staged_copy(const Exec& exec, char* to, const char* from, Size bytes, bool is_upload) {
  Device& device = *exec.state().shared;
  const std::lock_guard lock(device.staging_mutex);
  while (device.staging_events.size() < 2 * workers) device.staging_events.push_back(make_event());
  if (!device.staging) device.staging = pin(2 * workers * slot_bytes);
  const Size share = larger(divide_up(bytes, workers), least_share);
  for_each_chunk(bytes, share, [&](Size begin, Size end) {
    copy_through(exec, begin / share, to + begin, from + begin, end - begin, is_upload);
  });
  exec.wait();
}

}  // namespace

bool Exec::holds(const void* memory) const {
  const cudaPointerAttributes attributes = attributes_of(memory);
  return attributes.type == cudaMemoryTypeDevice && attributes.device == state_->device;
}

void Exec::copy(void* to, const void* from, Size bytes) const {
  if (bytes == 0) return;
  const bool to_pageable = is_pageable(to);
  if (bytes <= mailbox_bytes && to_pageable) {
    queue_copy(state_->mailbox.get(), from, bytes);
    wait();
    std::memcpy(to, state_->mailbox.get(), bytes);
  } else if (bytes >= 4 * least_share && to_pageable != is_pageable(from)) {
    staged_copy(*this, static_cast<char*>(to), static_cast<const char*>(from), bytes, !to_pageable);
  } else {
    queue_copy(to, from, bytes);
    wait();
  }
}

void Exec::queue_copy(void* to, const void* from, Size bytes) const {
  if (bytes == 0) return;
  PLINTHOS_CUDA(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, state_->stream.get());
}

}  // namespace plinthos::on_cuda
