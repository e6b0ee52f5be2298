#pragma once

#include "exec/types.hpp"

namespace plinthos {

/// One level of a hierarchy, summed over the ranks.
struct LevelSummary {
  GlobalIndex unknowns = 0;
  GlobalIndex stored_values = 0;
  int block_size = 1;
  int ranks = 1;  ///< those that own rows
};

}  // namespace plinthos
