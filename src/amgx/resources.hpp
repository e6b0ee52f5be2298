// The ranks, the GPU and the memory that a program's objects share.
#pragma once

#include <map>
#include <optional>

#include "amgx/calls.hpp"
#include "amgx/config.hpp"
#include "session/session.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::amgx {

struct Configuration : Object, Config {
  static constexpr const char* kind = "configuration";
};

/// A real-valued mode. Whatever the caller's types, the library keeps doubles.
struct Mode {
  explicit Mode(AMGX_Mode mode);
  bool is_on_device;
  bool has_float_vectors;
  bool has_float_matrix;
};

/// Items in a back end's memory.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  /// Zeros.
  Buffer(std::shared_ptr<Session> session, Size size)
      : session_(std::move(session)), memory_(session_->allocate(bytes(size))), size_(size) {}
  Buffer(Buffer&&) noexcept = default;
  /// The old memory goes before its session can.
  Buffer& operator=(Buffer other) noexcept {
    session_.swap(other.session_);
    memory_.swap(other.memory_);
    size_ = other.size_;
    return *this;
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  Size size() const { return size_; }
  /// From and to any kind of memory.
  void read_from(const void* items) { session_->copy(data(), items, bytes(size_)); }
  void write_to(void* items) const { session_->copy(items, data(), bytes(size_)); }

 private:
  static Size bytes(Size count) { return count * Size{sizeof(T)}; }

  std::shared_ptr<Session> session_;
  std::shared_ptr<void> memory_;
  Size size_ = 0;
};

class Resources : public Object {
 public:
  static constexpr const char* kind = "resources";

  /// Collective. `comm` may be MPI_COMM_NULL.
  Resources(Config config, MPI_Comm comm, std::optional<int> device);

  bool exits_on_error() const override { return settings().flag("exception_handling"); }
  const Config& config() const { return config_; }
  Scope settings() const { return Scope(config_); }
  bool has_column_major_blocks() const { return settings().word("block_format") == "COL_MAJOR"; }
  MPI_Comm mpi() const { return ranks_.mpi(); }
  /// All the ranks, or this one alone.
  const Communicator& ranks(bool is_distributed = true) const {
    return is_distributed ? ranks_ : alone_;
  }

  /// Collective over ranks(is_distributed).
  std::unique_ptr<Session> new_session(const Mode& mode, bool is_distributed) const;
  /// The session that allocates and copies for this mode. While it lives, the pool stays warm.
  std::shared_ptr<Session> memory(const Mode& mode);

 private:
  Config config_;
  std::optional<int> device_;
  Communicator alone_{MPI_COMM_NULL};
  Communicator ranks_;
  bool has_gpu_;
  std::map<bool, std::shared_ptr<Session>> memory_;  ///< by whether the mode is on the device
};

/// A matrix, a vector or a solver.
class Resident : public Object {
 public:
  Resident(std::shared_ptr<Resources> resources, AMGX_Mode mode)
      : resources_(std::move(resources)), mode_(mode), memory_(resources_->memory(mode_)) {}

  bool exits_on_error() const override { return resources_->exits_on_error(); }
  const Resources& resources() const { return *resources_; }
  const Mode& mode() const { return mode_; }

  /// A copy of items in any kind of memory.
  template <class T>
  HostArray<T> to_host(const T* items, Size count) const {
    HostArray<T> copy(count);
    memory_->copy(copy.data(), items, count * Size{sizeof(T)});
    return copy;
  }
  /// As that, for floats or doubles.
  HostArray<double> reals_to_host(const void* reals, Size count, bool are_floats) const;

 protected:
  std::shared_ptr<Resources> resources_;
  Mode mode_;
  std::shared_ptr<Session> memory_;
};

/// Throws unless the blocks are square, and of a size that the engine takes.
void check_block(int height, int width);

}  // namespace plinthos::amgx
