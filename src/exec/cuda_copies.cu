// Copies to, from and within the GPU, each size in the way that is fastest for it.
#include <algorithm>
#include <cstring>

#include "exec/cuda_state.hpp"
#include "exec/math.hpp"
#include "exec/threads.hpp"

namespace plinthos::on_cuda {
namespace {

constexpr Size least_staged = Size{1} << 20;
constexpr Size slot_bytes = Size{16} << 20;

cudaPointerAttributes attributes_of(const void* memory) {
  cudaPointerAttributes attributes{};
  PLINTHOS_CUDA(cudaPointerGetAttributes, &attributes, memory);
  return attributes;
}

bool is_pageable(const void* memory) {
  return attributes_of(memory).type == cudaMemoryTypeUnregistered;
}

void copy_in_parallel(char* to, const char* from, Size bytes) {
  for_each_chunk(bytes, Size{128} << 10,
                 [=](Size begin, Size end) { std::memcpy(to + begin, from + begin, end - begin); });
}

/// The driver moves pageable memory at a sixth of the bus's speed. So the host's threads fill or
/// drain one pinned slot while the other crosses the bus. Only this thread calls the driver, whose
/// lock would hold up the others.
void staged_copy(const Exec& exec, char* to, const char* from, Size bytes, bool is_upload) {
  Device& device = *exec.state().shared;
  const std::lock_guard lock(device.staging_mutex);
  while (device.staging_events.size() < 2) device.staging_events.push_back(make_event());
  if (!device.staging) device.staging = pin(2 * slot_bytes);
  const Size piece =
      std::clamp(divide_up(bytes, Size{4096} * 4) * 4096, 2 * least_staged, slot_bytes);
  const Size pieces = divide_up(bytes, piece);
  const auto length = [&](Size k) { return smaller(piece, bytes - k * piece); };
  const auto slot = [&](Size k) { return device.staging.get() + k % 2 * slot_bytes; };
  const auto event = [&](Size k) { return device.staging_events[k % 2].get(); };
  const auto send = [&](Size k) {
    exec.queue_copy(is_upload ? to + k * piece : slot(k), is_upload ? slot(k) : from + k * piece,
                    length(k));
    PLINTHOS_CUDA(cudaEventRecord, event(k), exec.state().stream.get());
  };
  if (!is_upload) send(0);
  for (Size k = 0; k < pieces; ++k) {
    if (!is_upload && k + 1 < pieces) send(k + 1);
    PLINTHOS_CUDA(cudaEventSynchronize, event(k));
    copy_in_parallel(is_upload ? slot(k) : to + k * piece, is_upload ? from + k * piece : slot(k),
                     length(k));
    if (is_upload) send(k);
  }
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
  } else if (bytes >= least_staged && to_pageable != is_pageable(from)) {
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
