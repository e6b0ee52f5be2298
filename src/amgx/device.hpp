// The parts of AMGX's API that are CUDA calls. Without a GPU they have nothing to do.
#pragma once

#include <cstddef>

namespace plinthos::amgx {

/// Makes this GPU the calling thread's, and so the one that a new engine takes.
void select_device(int device);

void pin_memory(void* memory, std::size_t bytes);
void unpin_memory(void* memory);

}  // namespace plinthos::amgx
