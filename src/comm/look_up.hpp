#pragma once

#include <vector>

#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A kernel's answer to each of a few keys, for one wait.
template <class Answer>
std::vector<Size> look_up(const Exec& exec, const std::vector<Size>& keys, const Answer& answer) {
  Array<Size> items(exec, static_cast<Size>(keys.size()));
  exec.queue_copy(items.data(), keys.data(), items.bytes());
  for_each(exec, "look up", items.size(),
           [=, item = items.data()] PLINTHOS_DEVICE(Size k) { item[k] = answer(item[k]); });
  return download(exec, items);
}

}  // namespace plinthos::PLINTHOS_BACKEND
