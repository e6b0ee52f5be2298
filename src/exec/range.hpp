#pragma once

namespace plinthos {

/// Shows its own life to profilers as "Plinthos/NAME" or "Plinthos/NAME LEVEL": as a Kokkos
/// profiling region and, in a build with CUDA, as an NVTX range.
class Range {
 public:
  explicit Range(const char* name, int level = -1);
  ~Range();
  Range(const Range&) = delete;
  Range& operator=(const Range&) = delete;
};

}  // namespace plinthos
