// The execution space: where an engine's memory lives and its kernels run, in order.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "exec/backend.hpp"
#include "exec/range.hpp"
#include "exec/types.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// What an execution space has been asked to do so far.
struct Usage {
  Size allocations = 0;
  Size waits = 0;
  Size bytes = 0;
  Size peak_bytes = 0;
};

/// Ways for a test to bring out latent faults.
struct Stress {
  bool shuffle = false;         ///< the host runs each loop in a scrambled order
  bool poison = false;          ///< new memory is filled with NaN
  Size failing_allocation = 0;  ///< the allocation that makes Usage::allocations this, fails
};

class Exec {
 public:
  /// Takes the GPU that choose_gpu picks.
  explicit Exec(int rank_in_node = 0);
  ~Exec();
  Exec(const Exec&) = delete;
  Exec& operator=(const Exec&) = delete;

  /// Orders later work after the application's. While the result lives, this space's GPU is the
  /// calling thread's.
  [[nodiscard]] std::shared_ptr<void> enter() const;
  void wait() const;

  void* allocate(Size bytes) const;
  void release(void* memory, Size bytes) const noexcept;
  /// Host memory that kernels can write too. Queued work may still read it: wait before writing.
  std::shared_ptr<char> allocate_pinned(Size bytes) const;
  /// Whether kernels can use the caller's memory in place.
  bool holds(const void* memory) const;

  /// Copies between any kinds of memory, and returns when both may be reused.
  void copy(void* to, const void* from, Size bytes) const;
  /// Queues a copy within the back end's memory, or between it and pinned memory.
  void queue_copy(void* to, const void* from, Size bytes) const;
  void queue_fill(void* memory, int byte, Size bytes) const;

  const Usage& usage() const { return usage_; }
  void reset_peak() const { usage_.peak_bytes = usage_.bytes; }
  Stress& stress() { return stress_; }
  const Stress& stress() const { return stress_; }

  void set_profiling(bool on);
  bool is_profiling() const { return is_profiling_; }
  const std::vector<ProfileEntry>& profile() const { return profile_; }

  /// What only the back end's own files know.
  struct State;
  State& state() const { return *state_; }

 private:
  friend class Phase;
  friend class Launch;
  void* try_allocate(Size bytes) const;
  void deallocate(void* memory) const noexcept;

  std::unique_ptr<State> state_;
  Stress stress_;
  bool is_profiling_ = false;
  mutable Usage usage_;
  mutable std::string phase_;
  mutable std::vector<ProfileEntry> profile_;
};

/// Names, for the profile, the kernels that run during its life. Phases nest.
class Phase {
 public:
  Phase(const Exec& exec, const char* name, int level = -1);
  ~Phase() { exec_.phase_.resize(outer_length_); }
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;

 private:
  const Exec& exec_;
  std::size_t outer_length_;
  Range range_;
};

/// Brackets the launch of a kernel, to time it for the profile.
class Launch {
 public:
  Launch(const Exec& exec, const char* kernel);
  void finish() const;

 private:
  void record(double seconds) const;
  const Exec& exec_;
  const char* kernel_;
};

/// Runs the same kernels on the same memory again and again, on a GPU as a graph. The work must be
/// only the loops of kernels.hpp: no allocation, copy, fill or wait.
class Replay {
 public:
  void run(const Exec& exec, const std::function<void()>& work);

 private:
  std::shared_ptr<void> graph_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
