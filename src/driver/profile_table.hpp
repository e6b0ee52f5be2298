#pragma once

#include <string>
#include <vector>

#include "exec/types.hpp"

namespace plinthos::driver {

/// Each phase's total, in the order of the entries, over its kernels, the slowest first.
/// The totals of the outermost phases, such as "setup", come last.
std::string profile_table(const std::vector<ProfileEntry>& entries);

}  // namespace plinthos::driver
