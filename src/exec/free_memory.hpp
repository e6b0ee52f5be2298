// How much more memory this process can take. Asking is slow, so only fallbacks do.
#pragma once

#include "exec/exec.hpp"

namespace plinthos {

/// The least that the machine, the process's control group and its own limits leave.
Size free_host_bytes();

}  // namespace plinthos

namespace plinthos::PLINTHOS_BACKEND {

/// Of the back end's memory, with what its pool holds but does not use.
Size free_bytes(const Exec& exec);

}  // namespace plinthos::PLINTHOS_BACKEND
