// Copies to, from and within the GPU, each size in the way that is fastest for it.
#include <algorithm>
#include <atomic>
#include <cstring>

#include "exec/kernels.hpp"
#include "exec/threads.hpp"

namespace plinthos::on_cuda {
namespace {

/// The driver's own copies and fills have more bandwidth, but take longer to start.
constexpr Size most_by_kernel = Size{4} << 20;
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

bool is_whole_words(const void* memory, Size bytes) {
  return (reinterpret_cast<std::uintptr_t>(memory) | bytes) % sizeof(int) == 0;
}

/// A kernel writes the words into the mailbox and then raises its flag, which the host watches.
/// That takes half as long as a copy and a wait for the stream.
void post(const Exec& exec, const int* from, Index words) {
  constexpr int looks_between_checks = 1 << 14;
  auto* mailbox = reinterpret_cast<int*>(exec.state().mailbox.get());
  volatile int* flag = mailbox + mailbox_bytes / sizeof(int);
  *flag = 0;
  for_each_team(exec, "post", 1, words, 0, [=] PLINTHOS_DEVICE(Index, Team team, void*) {
    for (Index k = team.lane; k < words; k += team.size) mailbox[k] = from[k];
    __threadfence_system();
    team.sync();
    if (team.lane == 0) *flag = 1;
  });
  for (int looks = 1; *flag == 0; looks = looks % looks_between_checks + 1) {
    if (looks < looks_between_checks) continue;
    const cudaError_t code = cudaStreamQuery(exec.state().stream.get());
    if (code != cudaErrorNotReady) check(code, "a kernel");
  }
  std::atomic_thread_fence(std::memory_order_acquire);
}

// These two are launched like any kernel, and so overlap with those around them.
void copy_words(const Exec& exec, int* to, const int* from, Size words) {
  for_each(exec, "copy", words, [=] PLINTHOS_DEVICE(Size k) { to[k] = from[k]; });
}

void fill_words(const Exec& exec, int* to, int word, Size words) {
  for_each(exec, "fill", words, [=] PLINTHOS_DEVICE(Size k) { to[k] = word; });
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
    if (is_whole_words(from, bytes) && holds(from)) {
      ++usage_.waits;
      post(*this, static_cast<const int*>(from), static_cast<Index>(bytes / sizeof(int)));
    } else {
      queue_copy(state_->mailbox.get(), from, bytes);
      wait();
    }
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
  if (bytes <= most_by_kernel && is_whole_words(to, bytes) && is_whole_words(from, bytes) &&
      holds(to) && holds(from))
    return copy_words(*this, static_cast<int*>(to), static_cast<const int*>(from), bytes / 4);
  PLINTHOS_CUDA(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, state_->stream.get());
}

void Exec::queue_fill(void* memory, int byte, Size bytes) const {
  if (bytes <= most_by_kernel && is_whole_words(memory, bytes)) {
    const auto word = static_cast<int>(static_cast<unsigned>(byte) * 0x01010101U);
    return fill_words(*this, static_cast<int*>(memory), word, bytes / 4);
  }
  PLINTHOS_CUDA(cudaMemsetAsync, memory, byte, bytes, state_->stream.get());
}

}  // namespace plinthos::on_cuda
