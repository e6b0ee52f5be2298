#include "policy/customise.hpp"

#include <algorithm>

#include "method/properties.hpp"
#include "policy/presets.hpp"

namespace plinthos {
namespace {

/// MueLu's default, which stands for the automatic step.
constexpr double usual_prolongator_damping = 4.0 / 3;

/// ℓ1 sums are about twice the diagonal, so Jacobi's weight on them is doubled. It must stay
/// below 2.
constexpr double l1_over_diagonal = 2;
constexpr double usual_jacobi_damping = 0.75;
constexpr double largest_l1_weight = 1.9;

int matchings_of(Aggregation aggregation) {
  if (aggregation == Aggregation::size_8) return 3;
  if (aggregation == Aggregation::size_4) return 2;
  return aggregation == Aggregation::size_2 ? 1 : 0;
}

void customise(Coarsening& coarsening, const CoarseningOptions& options) {
  coarsening.matchings = matchings_of(options.aggregation);
  coarsening.threshold = options.strength_threshold.value_or(coarsening.threshold);
  if (options.damping) coarsening.damping = *options.damping / usual_prolongator_damping;
  // Smoothing the small aggregates of a matching would fill the coarse levels.
  const bool is_plain = options.prolongation == Prolongation::automatic
                            ? coarsening.matchings > 0
                            : options.prolongation == Prolongation::plain;
  if (coarsening.space == CoarseSpace::field_aggregation) {
    if (is_plain) coarsening.damping = 0;
  } else if (is_plain) {
    coarsening.space = CoarseSpace::plain_aggregation;
  } else if (options.prolongation == Prolongation::upwind) {
    coarsening.space = CoarseSpace::upwind_aggregation;
  } else if (options.prolongation == Prolongation::smoothed) {
    coarsening.space = CoarseSpace::smoothed_aggregation;
    // The step of 4/3 is for a spectral radius of one, and that of damped Jacobi is nearer two.
    if (coarsening.strength == StrengthMeasure::two_way) coarsening.damping /= 2;
  }
}

RelaxationType relaxation_type(SmootherType type, RelaxationType otherwise) {
  switch (type) {
    case SmootherType::chebyshev:
      return RelaxationType::chebyshev;
    case SmootherType::jacobi:
      return RelaxationType::jacobi;
    case SmootherType::gauss_seidel:
      return RelaxationType::forward_gauss_seidel;
    case SmootherType::symmetric_gauss_seidel:
      return RelaxationType::symmetric_gauss_seidel;
    case SmootherType::dilu:
      return RelaxationType::dilu;
    case SmootherType::automatic:
      break;
  }
  return otherwise;
}

Relaxation customised(Relaxation relaxation, const SmootherOptions& options) {
  if (relaxation.type != RelaxationType::braess_sarazin)
    relaxation.type = relaxation_type(options.type, relaxation.type);
  // The weights below, and Gauss-Seidel across ranks, rely on the ℓ1 bound.
  if (relaxation.diagonal == Diagonal::spectral && relaxation.type != RelaxationType::chebyshev)
    relaxation.diagonal = Diagonal::l1;
  const bool is_damped = relaxation.diagonal == Diagonal::damped;
  if (relaxation.type == RelaxationType::chebyshev) {
    relaxation.damping = is_damped ? 1 / damped_spectral_bound : 1;
  } else if (relaxation.type == RelaxationType::jacobi && !is_damped) {
    relaxation.damping = std::min(l1_over_diagonal * options.damping.value_or(usual_jacobi_damping),
                                  largest_l1_weight);
  } else if (relaxation.type != RelaxationType::braess_sarazin) {
    relaxation.damping = options.damping.value_or(1);
    if (relaxation.type != RelaxationType::jacobi) relaxation.sweeps = 1;
  }
  relaxation.sweeps = options.sweeps.value_or(relaxation.sweeps);
  return relaxation;
}

void customise_smoothers(Level& level, const SmootherOptions& options) {
  Relaxation before = customised(std::get<Relaxation>((*level.smoother).kind), options);
  Relaxation after = before;
  if (after.type == RelaxationType::forward_gauss_seidel)
    after.type = RelaxationType::backward_gauss_seidel;
  const SmoothingSides sides = options.sides.value_or(level.sides);
  before.sweeps = options.sweeps_before.value_or(sides == SmoothingSides::post ? 0 : before.sweeps);
  after.sweeps = options.sweeps_after.value_or(sides == SmoothingSides::pre ? 0 : after.sweeps);

  level.sides = before.sweeps == 0  ? SmoothingSides::post
                : after.sweeps == 0 ? SmoothingSides::pre
                                    : SmoothingSides::both;
  level.smoother = Method{level.sides == SmoothingSides::post ? after : before};
  const bool differ = before.type != after.type || before.sweeps != after.sweeps;
  if (level.sides == SmoothingSides::both && differ) level.post_smoother = Method{after};
}

/// Moves the coarsenings down, to follow the given ones. Smoothers and cycles stay on their levels.
void put_given_levels_first(Multigrid& method, int given_levels) {
  const Multigrid preset = method;
  method.levels.resize(preset.levels.size() + given_levels, preset.levels.back());
  for (int number = 0; number < static_cast<int>(method.levels.size()); ++number) {
    Coarsening& coarsening = method.levels[number].coarsening;
    coarsening = preset.level(std::max(number - given_levels, 0)).coarsening;
    if (number < given_levels) coarsening.space = CoarseSpace::given;
  }
}

/// An imported hierarchy's last level is not coarsened further, since it has no near-nullspace.
int coarse_size_for(const MultigridOptions& options, int given_levels) {
  const int most = options.max_coarse_size.value_or(options.coarse_size);
  return given_levels > 0 ? most : std::min(options.coarse_size, most);
}

}  // namespace

Multigrid customise(Multigrid preset, const MultigridOptions& options, int given_levels,
                    Role role) {
  Method whole{std::move(preset)};
  auto& method = std::get<Multigrid>(whole.kind);
  int number = 0;
  for (Level& level : method.levels) {
    customise(level.coarsening, options.coarsening);
    customise_smoothers(level, options.smoother);
    const bool is_plain = level.coarsening.space == CoarseSpace::plain_aggregation;
    level.cycle = options.cycle.value_or(is_plain ? strong_cycle(number) : level.cycle);
    ++number;
  }
  if (given_levels > 0) put_given_levels_first(method, given_levels);
  method.max_levels = options.max_levels + given_levels;
  method.coarse_size = coarse_size_for(options, given_levels);
  method.precision = options.precision;
  if (options.factors_coarsest || method.coarse_size > largest_dense_size)
    method.coarsest = Method{SparseDirect{}};
  if (!options.inverts_coarsest) method.coarsest = {};
  if (role == Role::fixed_operator) whole = as_fixed_operator(std::move(whole), !options.cycle);
  return std::get<Multigrid>(std::move(whole.kind));
}

bool sets_smoother_or_transfers(const MultigridOptions& options) {
  return options.smoother.type != SmootherType::automatic ||
         options.coarsening.prolongation == Prolongation::upwind;
}

bool sets_method(const PreconditionerOptions& options) {
  const MultigridOptions& multigrid = options.multigrid;
  return options.method || options.type != PreconditionerType::automatic ||
         sets_smoother_or_transfers(multigrid) ||
         multigrid.coarsening.prolongation != Prolongation::automatic ||
         matchings_of(multigrid.coarsening.aggregation) > 0 || multigrid.cycle ||
         multigrid.max_levels == 1;
}

}  // namespace plinthos
