#include "multigrid/multigrid.hpp"

#include "comm/sums.hpp"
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
Storage choose_storage(const Recipe& recipe, double condition, bool is_balanced) {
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
  // The K-cycle's residuals, of smooth vectors, feel ε itself. Saddle points are too
  // ill-conditioned.
  const double limit_for_halves = recipe.family == Family::definite       ? 2e6
                                  : recipe.family == Family::nonsymmetric ? 2e3
                                                                          : 0;
  if (is_gpu && is_balanced && condition < limit_for_halves) return Storage::fp16;
  return condition < 1e11 ? Storage::fp32 : Storage::fp64;
}

}  // namespace

Multigrid::Multigrid(const Exec& exec, Hierarchy built, const Recipe& recipe)
    : exec_(exec), recipe_(recipe), hierarchy_(std::move(built)) {
  Hierarchy& hierarchy = hierarchy_;
  double condition = 0;
  if (hierarchy.ends_dense) {
    dense_ = std::make_unique<DenseSolver>(exec, hierarchy.levels.back(),
                                           recipe.family == Family::definite);
    condition = dense_->inverse_norm(exec);
  }
  description_.method = hierarchy.is_imported ? "imported hierarchy" : recipe.name();
  bool is_balanced = true;
  for (const Level& level : hierarchy.levels) {
    const Extremes extremes = extremes_of(exec, level);
    if (description_.levels.empty() && extremes.largest_factor > 0)
      gain_ = 1 / extremes.largest_factor;
    condition = Largest::combine(condition, extremes.cancellation);
    is_balanced = is_balanced && level.scaling.is_balanced;
    description_.levels.push_back(summarize(level.A));
  }
  const bool is_direct = hierarchy.ends_dense && hierarchy.levels.size() == 1;
  if (hierarchy.levels.size() == 1)
    description_.method = is_direct ? "dense inverse" : recipe.smoother_name();
  description_.storage = is_direct ? Storage::fp64 : choose_storage(recipe, condition, is_balanced);
  if (recipe.is_fixed_operator || description_.storage == Storage::fp64) {
    wide_levels_ = pack_levels<double>(exec, hierarchy, recipe, description_.storage);
    operator_ = make_operator(wide_levels_, 1);
  } else {
    narrow_levels_ = pack_levels<float>(exec, hierarchy, recipe, description_.storage);
    operator_ = make_operator(narrow_levels_, 1);
  }
}

template <class V>
std::function<void(const double*, double*)> Multigrid::make_operator(CycleLevels<V>& levels,
                                                                     int columns) {
  const auto cycle = std::make_shared<Cycle<V>>(exec_, levels, dense_.get(), recipe_, columns);
  return [this, cycle, columns](const double* r, double* z) {
    const Level& finest = hierarchy_.levels.front();
    apply_blocks(exec_, finest.scaling.left, finest.A.height, gain_, r, cycle->input(), columns);
    apply_blocks(exec_, finest.scaling.right, finest.A.height, 1 / gain_, cycle->run(), z, columns);
  };
}

std::function<void(const double*, double*)> Multigrid::for_batches() {
  return wide_levels_.empty() ? make_operator(narrow_levels_, batch_columns)
                              : make_operator(wide_levels_, batch_columns);
}

}  // namespace plinthos::PLINTHOS_BACKEND
