// From AMGX's preconditioners to the same ones in Plinthos, or the nearest.
#pragma once

#include <vector>

#include "amgx/config.hpp"
#include "policy/options.hpp"

namespace plinthos::amgx {

struct ConfiguredMethod {
  std::string name;
  Scope scope;
  int repeats = 1;  ///< cycles or sweeps in one application
};

/// Adds a phrase to `substitutions` for each part that is not the configured one.
PreconditionerOptions map_preconditioner(const ConfiguredMethod& method, int block_size,
                                         std::vector<std::string>& substitutions);

}  // namespace plinthos::amgx
