#include "multigrid/transfers.hpp"

#include "coarsening/interpolation.hpp"
#include "coarsening/pairwise.hpp"
#include "coarsening/smoothed_prolongator.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The graph of the level's nodes.
struct Nodes {
  /// The norms of the blocks; for a definite matrix just the matrix, whose couplings need none.
  Matrix norms;
  Couplings couplings;
};

Nodes weigh_nodes(const Exec& exec, const Recipe& recipe, const Level& level) {
  const Matrix& A = level.A;
  if (recipe.family == Family::definite && recipe.prolongation() != Prolongation::upwind) {
    return {A.with(A.borrow()), definite_couplings(exec, A, level.mass, recipe.sign)};
  }
  Matrix norms = recipe.family == Family::saddle_point
                     ? node_norms(exec, level.splitting, level.fields.node_size)
                     : block_norms(exec, A);
  Couplings couplings = two_way_couplings(exec, norms);
  return {std::move(norms), std::move(couplings)};
}

Aggregates aggregate_nodes(const Exec& exec, const Recipe& recipe, int number, const Nodes& nodes) {
  const Phase phase(exec, "aggregation");
  if (recipe.matchings() > 0) {
    Pairing pairing(exec, nodes.norms, nodes.couplings, false);
    for (int pass = 0; pass < recipe.matchings(); ++pass) pairing.merge();
    return pairing.aggregates();
  }
  const bool is_definite = recipe.family == Family::definite;
  const Graph strong = strong_couplings(exec, nodes.norms, nodes.couplings,
                                        recipe.strength_threshold(number, nodes.norms.height));
  return aggregate(exec, nodes.norms, nodes.couplings, strong,
                   {is_definite && number > 0, is_definite ? 0 : 1});
}

Matrix prolongator(const Exec& exec, const Recipe& recipe, const Level& level, const Nodes& nodes,
                   Modes& coarse_modes) {
  const Matrix& A = level.A;
  const Aggregates& aggregates = level.aggregates;
  const bool is_definite = recipe.family == Family::definite;
  const bool is_smoothed = recipe.prolongation() == Prolongation::smoothed;
  const double damping = recipe.relative_damping();
  if (recipe.family == Family::saddle_point) {
    return field_prolongator(exec, level.splitting, level.fields, nodes.norms, aggregates,
                             is_smoothed ? damping : 0);
  }
  if (recipe.prolongation() == Prolongation::upwind) {
    return times_identity(
        exec, upwind_interpolation(exec, nodes.norms, nodes.couplings, aggregates, damping),
        A.height);
  }
  if (is_smoothed && is_definite && A.height == 1 && level.modes.count == 0) {
    return filtered_interpolation(exec, A, recipe.sign, nodes.couplings, aggregates, damping);
  }
  Tentative tentative = fit_near_nullspace(exec, A, aggregates, level.modes);
  if (is_smoothed) {
    const Array<double> inverse_diagonal =
        multiply_blocks(exec, level.scaling.right, level.scaling.left, A.height);
    tentative.T = smooth_prolongator(exec, A, inverse_diagonal, tentative,
                                     is_definite ? damping : damping / 2, is_definite);
  }
  coarse_modes = std::move(tentative.coarse_modes);
  return std::move(tentative.T);
}

}  // namespace

bool make_transfers(const Exec& exec, const Recipe& recipe, int number, Level& level,
                    Modes& coarse_modes) {
  const bool is_upwind = recipe.prolongation() == Prolongation::upwind;
  {
    const Nodes nodes = weigh_nodes(exec, recipe, level);
    if (level.aggregates.halo) {
      level.aggregates = extend_aggregates(exec, level.aggregates, *nodes.norms.halo);
    } else {
      level.aggregates = aggregate_nodes(exec, recipe, number, nodes);
      const int node_size = level.modes.count > 0 && !is_upwind
                                ? level.modes.count
                                : level.A.height * level.fields.node_size;
      const GlobalIndex unknowns = level.aggregates.total() * node_size;
      if (unknowns == 0 || 10 * unknowns > 9 * level.A.global_unknowns()) return false;
    }
    const Phase phase(exec, "transfers");
    level.P = prolongator(exec, recipe, level, nodes, coarse_modes);
  }
  level.R = restriction(exec, recipe, level);
  return true;
}

Matrix restriction(const Exec& exec, const Recipe& recipe, const Level& level) {
  const Phase phase(exec, "transfers");
  if (recipe.prolongation() != Prolongation::upwind) return transpose(exec, level.P);
  return transpose(exec, fit_near_nullspace(exec, level.A, level.aggregates, {}).T);
}

}  // namespace plinthos::PLINTHOS_BACKEND
