#include "multigrid/hierarchy.hpp"

#include "coarsening/mass.hpp"
#include "multigrid/transfers.hpp"
#include "sparse/product.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// What the level's smoother, or else the dense solver, works with.
void scale(const Exec& exec, Level& level, const Recipe& recipe, bool is_dense) {
  const Phase phase(exec, "scaling");
  const Matrix& A = level.A;
  level.scaling = {};
  if (is_dense) {
    level.scaling = root_scaling(exec, level.mass, A.height);
  } else if (recipe.family == Family::definite) {
    level.scaling = definite_scaling(exec, A, level.mass, recipe.sign);
  } else if (recipe.family == Family::nonsymmetric) {
    level.scaling = jacobi_scaling(exec, A, level.mass);
  } else {
    level.splitting = split(exec, A, level.fields, level.mass);
    level.scaling = root_scaling(exec, level.splitting.diagonal, 1);
  }
}

/// coarse.A = R·A·P, on the patterns that are there. An unsmoothed R shrinks A more than P does,
/// and so goes first.
void galerkin_product(const Exec& exec, Level& fine, Level& coarse, const Recipe& recipe) {
  const Phase phase(exec, "galerkin");
  if (recipe.prolongation() == Prolongation::smoothed) {
    multiply_into(exec, fine.A, fine.P, fine.half_product, Product::only_a_factor);
    const Phase restricting(exec, "R");
    multiply_into(exec, fine.R, fine.half_product, coarse.A,
                  recipe.family == Family::definite ? Product::symmetric : Product::general);
  } else {
    multiply_into(exec, fine.R, fine.A, fine.half_product, Product::only_a_factor);
    multiply_into(exec, fine.half_product, fine.P, coarse.A);
  }
  fine.half_product.values = {};
  coarse.mass = restrict_mass(exec, fine.R, fine.mass, coarse.modes.count == 0);
  if (recipe.family == Family::saddle_point)
    coarse.fields = restrict_fields(exec, fine.R, fine.fields, coarse.A);
}

}  // namespace

Level finest_level(const Exec& exec, const Matrix& A, const Modes& modes, const Fields& fields) {
  Level level;
  level.A = A.with(A.borrow());
  level.mass = finest_mass(exec, A);
  level.modes = {modes.count, modes.values.borrow()};
  level.fields = {fields.kinds.borrow(), fields.node_size};
  return level;
}

Hierarchy build_hierarchy(const Exec& exec, Level finest, const Recipe& recipe) {
  Hierarchy hierarchy;
  hierarchy.levels.push_back(std::move(finest));
  for (int number = 0;; ++number) {
    const Phase phase(exec, "level", number);
    Level& level = hierarchy.levels.back();
    const bool is_small = level.A.global_unknowns() <= recipe.options.coarse_size;
    hierarchy.ends_dense = is_small && recipe.options.inverts_coarsest;
    scale(exec, level, recipe, hierarchy.ends_dense);
    Level next;
    if (is_small || number + 1 == recipe.options.max_levels ||
        !make_transfers(exec, recipe, number, level, next.modes)) {
      return hierarchy;
    }
    galerkin_product(exec, level, next, recipe);
    hierarchy.levels.push_back(std::move(next));
  }
}

void refresh_hierarchy(const Exec& exec, Hierarchy& hierarchy, Level finest, const Recipe& recipe,
                       bool keeps_transfers) {
  hierarchy.is_refreshed = true;
  std::vector<Level>& levels = hierarchy.levels;
  levels.front().A = std::move(finest.A);
  levels.front().mass = std::move(finest.mass);
  levels.front().modes = std::move(finest.modes);
  for (int number = 0;; ++number) {
    const Phase phase(exec, "level", number);
    Level& level = levels[number];
    const bool is_last = number + 1 == static_cast<int>(levels.size());
    scale(exec, level, recipe, is_last && hierarchy.ends_dense);
    if (is_last) return;
    Level& next = levels[number + 1];
    if (!keeps_transfers) {
      make_transfers(exec, recipe, number, level, next.modes);
      level.half_product = {};
      next.A = {};
    } else if (!level.R.halo) {
      level.R = restriction(exec, recipe, level);
    }
    galerkin_product(exec, level, next, recipe);
  }
}

void shed(Level& level, bool is_finest, const Recipe& recipe) {
  level.A.values = {};
  level.mass = {};
  level.splitting = {};
  if (is_finest) {
    level.scaling.left_inverse = {};
    level.scaling.right_inverse = {};
  } else {
    level.scaling = {};
  }
  if (recipe.family != Family::saddle_point) return;
  level.P = {};
  level.half_product = {};
  level.A.columns = {};
}

}  // namespace plinthos::PLINTHOS_BACKEND
