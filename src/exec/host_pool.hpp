// The host back end's large arrays. Fresh pages cost more than most loops over them, above all
// where every core of a node asks for some at once. So freed ones serve again, as a GPU's pool has
// it.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "exec/types.hpp"

namespace plinthos::on_host {

class Pool {
 public:
  /// The process's one pool. It gives its pages back when its last user goes.
  static std::shared_ptr<Pool> shared();
  ~Pool();

  /// Null if there is no memory.
  void* allocate(Size bytes);
  void release(void* memory) noexcept;
  Size spare_bytes();

 private:
  using Runs = std::map<char*, Size>;

  char* take_spare(Size bytes);
  void add_spare(char* begin, Size bytes);
  /// Unmaps spare runs, the shortest first, until at most so many bytes are spare.
  void trim(Size most);

  std::mutex mutex_;
  Runs used_;
  Runs spare_;  ///< no two of which touch
  Size used_bytes_ = 0;
  Size spare_bytes_ = 0;
  Size peak_bytes_ = 0;
};

}  // namespace plinthos::on_host
