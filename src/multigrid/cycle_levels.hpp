// The packed and scaled copies of a hierarchy that a cycle works on.
#pragma once

#include <deque>

#include "multigrid/hierarchy.hpp"
#include "multigrid/krylov_cycle.hpp"
#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The last level has no transfers, and one that is solved densely no matrix either.
struct CycleLevel {
  Size size = 0;
  PackedMatrix A;
  PackedMatrix P;
  PackedMatrix R;
  std::shared_ptr<Preconditioner> before;  ///< either may be null, or both the same
  std::shared_ptr<Preconditioner> after;
  std::unique_ptr<KrylovSteps> krylov;  ///< if the level above solves it by a K-cycle
};

struct CycleLevels {
  std::deque<CycleLevel> levels;  ///< which never move, since their smoothers refer to them
  bool has_double_vectors = false;
  bool reaches_coarsest = false;  ///< then the last level's `before` is the coarsest solver
  bool needs_host = false;        ///< between its kernels, so that it cannot be a graph
};

/// Collective. `dense` solves the last level, unless it is null. Each level of the hierarchy is
/// freed as soon as it has been packed, but for the finest one's scaling.
CycleLevels pack_levels(const Builder& build, const Multigrid& method, Hierarchy& hierarchy,
                        Storage storage, std::unique_ptr<Preconditioner> dense);

}  // namespace plinthos::PLINTHOS_BACKEND
