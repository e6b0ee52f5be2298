// Everything that a user can set. option_table.hpp gives each its name, range and help.
#pragma once

#include <optional>

#include "exec/types.hpp"
#include "krylov/options.hpp"
#include "multigrid/options.hpp"
#include "sparse/input.hpp"

namespace plinthos {

struct PreconditionerOptions {
  /// Unknowns per node, 1 to 64. A matrix of scalars is regrouped into blocks of this size.
  std::optional<int> block_size;
  MultigridOptions multigrid;
};

struct Options {
  Backend backend = Backend::automatic;
  StorageOptions storage;
  KrylovOptions krylov;
  PreconditionerOptions preconditioner;
};

}  // namespace plinthos
