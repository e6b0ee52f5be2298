#include "multigrid/hierarchy.hpp"

#include <optional>

#include "coarsening/interpolation.hpp"
#include "coarsening/mass.hpp"
#include "coarsening/smoothed_prolongator.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/product.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// What one step of coarsening is given.
struct Step {
  const Exec& exec;
  const Recipe& recipe;
  int number;
  const Level& level;
  const Modes& modes;
};

struct Transfers {
  Matrix P;
  Matrix R;
  Modes coarse_modes;
};

Scaling smoother_scaling(const Exec& exec, const Level& level, const Recipe& recipe) {
  const Phase phase(exec, "scaling");
  if (recipe.family == Family::definite)
    return definite_scaling(exec, level.A, level.mass, recipe.sign);
  return jacobi_scaling(exec, level.A, level.mass);
}

Aggregates aggregate_nodes(const Step& step, const Couplings& couplings) {
  const auto& [exec, recipe, number, level, modes] = step;
  const Phase phase(exec, "aggregation");
  const bool is_definite = recipe.family == Family::definite;
  const Graph strong =
      strong_couplings(exec, level.A, couplings, recipe.strength_threshold(number, level.A.height));
  return aggregate(exec, level.A, couplings, strong,
                   {is_definite && number > 0, is_definite ? 0 : 1});
}

Transfers make_transfers(const Step& step, const Couplings& couplings, const Matrix& norms,
                         const Aggregates& aggregates) {
  const auto& [exec, recipe, number, level, modes] = step;
  const Phase phase(exec, "transfers");
  const Matrix& A = level.A;
  const double damping = recipe.relative_damping();
  Transfers made;
  if (recipe.prolongation() == Prolongation::upwind) {
    made.P = times_identity(exec, upwind_interpolation(exec, norms, couplings, aggregates, damping),
                            A.height);
    made.R = transpose(exec, fit_near_nullspace(exec, A, aggregates, {}).T);
    return made;
  }
  const bool is_smoothed = recipe.prolongation() == Prolongation::smoothed;
  if (is_smoothed && recipe.family == Family::definite && A.height == 1 && modes.count == 0) {
    made.P = filtered_interpolation(exec, A, recipe.sign, couplings, aggregates, damping);
  } else {
    auto [T, coarse_modes] = fit_near_nullspace(exec, A, aggregates, modes);
    made.P =
        is_smoothed
            ? smooth_prolongator(
                  exec, A, multiply_blocks(exec, level.scaling.right, level.scaling.left, A.height),
                  T, damping)
            : std::move(T);
    made.coarse_modes = std::move(coarse_modes);
  }
  made.R = transpose(exec, made.P);
  return made;
}

/// Nothing, where a next level would be empty or hardly smaller.
std::optional<Transfers> coarsen(const Step& step) {
  const auto& [exec, recipe, number, level, modes] = step;
  const Matrix& A = level.A;
  const bool is_upwind = recipe.prolongation() == Prolongation::upwind;
  const bool is_two_way = recipe.family != Family::definite || is_upwind;
  const Matrix norms = is_two_way ? block_norms(exec, A) : Matrix();
  const Couplings couplings = is_two_way ? two_way_couplings(exec, norms)
                                         : definite_couplings(exec, A, level.mass, recipe.sign);
  const Aggregates aggregates = aggregate_nodes(step, couplings);
  const GlobalIndex unknowns =
      aggregates.total() * (modes.count > 0 && !is_upwind ? modes.count : A.height);
  if (unknowns == 0 || 10 * unknowns > 9 * A.global_unknowns()) return {};
  return make_transfers(step, couplings, norms, aggregates);
}

/// R·A·P. An unsmoothed R shrinks A more than P does, and so goes first.
Matrix galerkin_product(const Exec& exec, const Level& level, const Recipe& recipe) {
  const Phase phase(exec, "galerkin");
  if (recipe.prolongation() == Prolongation::upwind)
    return multiply(exec, multiply(exec, level.R, level.A), level.P);
  const Matrix AP = multiply(exec, level.A, level.P);
  const Phase phase2(exec, "R");
  return multiply(exec, level.R, AP);
}

}  // namespace

Hierarchy build_hierarchy(const Exec& exec, const Matrix& A, const Modes& modes,
                          const Recipe& recipe) {
  Hierarchy hierarchy;
  hierarchy.levels.push_back({A.with(A.borrow()), finest_mass(exec, A), {}, {}, {}});
  Modes level_modes{modes.count, modes.values.borrow()};
  for (int number = 0;; ++number) {
    const Phase phase(exec, "level", number);
    Level& level = hierarchy.levels.back();
    hierarchy.ends_dense = level.A.global_unknowns() <= recipe.options.coarse_size;
    if (hierarchy.ends_dense) {
      level.scaling = root_scaling(exec, level.mass, level.A.height);
      return hierarchy;
    }
    level.scaling = smoother_scaling(exec, level, recipe);
    if (number + 1 == recipe.options.max_levels) return hierarchy;
    std::optional<Transfers> transfers = coarsen({exec, recipe, number, level, level_modes});
    if (!transfers) return hierarchy;
    level.P = std::move(transfers->P);
    level.R = std::move(transfers->R);
    level_modes = std::move(transfers->coarse_modes);
    Level next{galerkin_product(exec, level, recipe),
               restrict_mass(exec, level.R, level.mass, level_modes.count == 0),
               {},
               {},
               {}};
    hierarchy.levels.push_back(std::move(next));
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
