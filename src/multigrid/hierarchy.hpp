// The levels, in double precision. They live only until they have been packed for the cycle.
#pragma once

#include <memory>
#include <vector>

#include "coarsening/coarsener.hpp"
#include "sparse/level_summary.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct SetupLevel {
  std::shared_ptr<const Problem> problem;
  Scaling scaling;  ///< what its smoother, or the coarsest solver, works with
  Matrix P;         ///< these two are empty on the last level
  Matrix R;
};

struct Hierarchy {
  std::vector<SetupLevel> levels;
  /// Whether the last level is for the method's coarsest solver. If not, it is only smoothed.
  bool is_finest_accurate = false;  ///< whether it is to be packed so; see pack_accurately
  bool reaches_coarsest = false;
  std::vector<LevelSummary> summaries;
  bool depends_on_values = false;  ///< in its patterns, so that its coarseners cannot be used again
};

/// One for each level but the last.
using Coarseners = std::vector<std::unique_ptr<Coarsener>>;

/// Collective. With Reuse::none it makes the coarseners, and else it uses those of the last call.
/// The result borrows from them and from the problem.
Hierarchy build_hierarchy(const Exec& exec, const Multigrid& method, const Problem& finest,
                          Coarseners& coarseners, Reuse reuse);

/// The relaxation whose scaling the level gets, or null if it smooths with other methods only.
const Relaxation* scaling_relaxation(const Level& level);

}  // namespace plinthos::PLINTHOS_BACKEND
