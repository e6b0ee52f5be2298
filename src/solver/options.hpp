// Everything that a user can set. option_table.hpp gives each its name, range and help.
#pragma once

#include <optional>

#include "exec/types.hpp"
#include "krylov/options.hpp"
#include "multigrid/options.hpp"
#include "sparse/input.hpp"

namespace plinthos {

enum class PreconditionerType { automatic, multigrid, simple, schwarz, none };

/// What a setup keeps of the last one, where only the matrix's values have changed since.
enum class Reuse {
  automatic,  ///< `transfers` until the iterations drift up, and `none` for a fixed operator
  none,
  aggregates,
  transfers,  ///< the prolongators and restrictions, and the patterns of their products
  full,
};

struct PreconditionerOptions {
  /// Unknowns per node, 1 to 64. A matrix of scalars is regrouped into blocks of this size.
  std::optional<int> block_size;
  PreconditionerType type = PreconditionerType::automatic;
  /// A method that is set is only the first to be tried, and the automatic choice takes over where
  /// it fails.
  bool falls_back = false;
  Reuse reuse = Reuse::automatic;
  MultigridOptions multigrid;
};

/// Whether the two ask for the same preconditioner, whatever they reuse.
bool have_same_method(const PreconditionerOptions& a, const PreconditionerOptions& b);

struct Options {
  Backend backend = Backend::automatic;
  StorageOptions storage;
  KrylovOptions krylov;
  PreconditionerOptions preconditioner;
};

}  // namespace plinthos
