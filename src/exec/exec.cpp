// The bookkeeping that both back ends share.
#include "exec/exec.hpp"

#include <algorithm>

#include "exec/error.hpp"

namespace plinthos::PLINTHOS_BACKEND {

void* Exec::allocate(Size bytes) const {
  if (bytes == 0) return nullptr;
  void* memory = ++usage_.allocations == stress_.failing_allocation ? nullptr : try_allocate(bytes);
  if (memory == nullptr) {
    throw Error(ErrorCode::out_of_memory, text("out of ", is_gpu ? "GPU" : "host", " memory: ",
                                               bytes, " more bytes were needed, on top of the ",
                                               usage_.bytes, " that this solver holds"));
  }
  usage_.bytes += bytes;
  usage_.peak_bytes = std::max(usage_.peak_bytes, usage_.bytes);
  if (stress_.poison) queue_fill(memory, 0xff, bytes);
  return memory;
}

void Exec::release(void* memory, Size bytes) const noexcept {
  if (memory == nullptr) return;
  usage_.bytes -= bytes;
  deallocate(memory);
}

void Exec::set_profiling(bool on) {
  is_profiling_ = on;
  if (on) profile_.clear();
}

Phase::Phase(const Exec& exec, const char* name, int level)
    : exec_(exec), outer_length_(exec.phase_.size()), range_(name, level) {
  if (!exec.is_profiling()) return;
  exec.phase_ += text(outer_length_ > 0 ? "/" : "", name, level >= 0 ? text(' ', level) : "");
}

void Launch::record(double seconds) const {
  auto& profile = exec_.profile_;
  auto entry = std::find_if(profile.begin(), profile.end(), [&](const ProfileEntry& known) {
    return known.kernel == kernel_ && known.phase == exec_.phase_;
  });
  if (entry == profile.end()) entry = profile.insert(entry, {exec_.phase_, kernel_, 0, 0});
  ++entry->calls;
  entry->seconds += seconds;
}

}  // namespace plinthos::PLINTHOS_BACKEND
