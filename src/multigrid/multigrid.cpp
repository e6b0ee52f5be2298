#include "multigrid/multigrid.hpp"

#include <cstdio>

#include "comm/sums.hpp"
#include "exec/tune.hpp"
#include "sparse/block_diagonal.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

struct Extremes {
  double largest_factor;  ///< of the left scaling
  double cancellation;    ///< the largest mass over the diagonal that the smoother divides by
};

Extremes extremes_of(const Exec& exec, const Level& level) {
  const int size = level.A.height;
  const auto found = reduce_over_ranks<Largest, 2>(
      exec, level.A.comm(), "extremes", level.mass.size(),
      [=, mass = level.mass.data(), left = level.scaling.left.data(),
       right = level.scaling.right.data()] PLINTHOS_DEVICE(Size row) {
        const Size diagonal = row * size + (size == 1 ? 0 : row % size);
        return Values<2>{
            {fabs(left[diagonal]), fabs(left[diagonal] * right[diagonal]) * mass[row]}};
      });
  return {found.at[0], found.at[1]};
}

/// Rounding the cycle's entries by ε adds noise with about ε² of the mass as its energy. That must
/// stay below the energy of the smoothest mode, which is the mass over the condition number.
Storage choose_storage(const Recipe& recipe, double condition) {
  switch (recipe.options.precision) {
    case Precision::fp16:
      return Storage::fp16;
    case Precision::fp32:
      return Storage::fp32;
    case Precision::fp64:
      return Storage::fp64;
    case Precision::automatic:
      break;
  }
  if (tune("SHOW", 0) > 0) std::printf("condition %g\n", condition);
  const bool takes_halves = (is_gpu || tune("HALVES", 0) > 0) &&
                            (recipe.family == Family::definite || tune("HALVES", 0) > 1);
  if (takes_halves && condition < tune("HALF_LIMIT", 2e6)) return Storage::fp16;
  return condition < 1e11 ? Storage::fp32 : Storage::fp64;
}

}  // namespace

Multigrid::Multigrid(const Exec& exec, Hierarchy built, const Recipe& recipe)
    : exec_(exec), hierarchy_(std::move(built)) {
  const Hierarchy& hierarchy = hierarchy_;
  double condition = 0;
  if (hierarchy.ends_dense) {
    dense_ = std::make_unique<DenseSolver>(exec, hierarchy.levels.back(),
                                           recipe.family == Family::definite);
    condition = dense_->inverse_norm(exec);
  }
  description_.method = recipe.name();
  for (const Level& level : hierarchy.levels) {
    const Extremes extremes = extremes_of(exec, level);
    if (description_.levels.empty() && extremes.largest_factor > 0)
      gain_ = 1 / extremes.largest_factor;
    condition = Largest::combine(condition, extremes.cancellation);
    description_.levels.push_back(summarize(level.A));
  }
  const bool is_direct = hierarchy.ends_dense && hierarchy.levels.size() == 1;
  if (hierarchy.levels.size() == 1)
    description_.method = is_direct ? "dense inverse" : recipe.smoother_name();
  description_.storage = is_direct ? Storage::fp64 : choose_storage(recipe, condition);
  if (recipe.is_fixed_operator || description_.storage == Storage::fp64) {
    wide_cycle_ = std::make_unique<Cycle<double>>(exec, hierarchy, dense_.get(), recipe,
                                                  description_.storage);
  } else {
    narrow_cycle_ =
        std::make_unique<Cycle<float>>(exec, hierarchy, dense_.get(), recipe, description_.storage);
  }
}

void Multigrid::apply(const double* r, double* z) {
  const Level& finest = hierarchy_.levels.front();
  const auto run = [&](auto& cycle) {
    apply_blocks(exec_, finest.scaling.left, finest.A.height, gain_, r, cycle.input());
    apply_blocks(exec_, finest.scaling.right, finest.A.height, 1 / gain_, cycle.run(), z);
  };
  if (narrow_cycle_) return run(*narrow_cycle_);
  run(*wide_cycle_);
}

}  // namespace plinthos::PLINTHOS_BACKEND
