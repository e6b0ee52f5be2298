#include "policy/presets.hpp"

namespace plinthos {
namespace {

/// Each level that is visited twice doubles the visits to all below it. Two such levels gain nearly
/// as much as all would.
constexpr int twice_visited_levels = 2;

/// The levels that a preset describes. The last of them repeats.
constexpr int described_levels = twice_visited_levels + 1;

/// The strength threshold on a finest level, and of blocks. Comparing with the stronger of two rows
/// keeps aggregates from crossing a jump in the coefficients.
constexpr double usual_threshold = 0.25;
/// Galerkin products of scalars have many middling entries, which at the usual threshold would make
/// the aggregates too large. So have the fields of a saddle point.
constexpr double choosy_threshold = 0.4;

/// The first two levels hold nearly all entries, and degree 3 gains less there than it costs.
/// Below, products are cheap.
constexpr int costly_levels = 2;
constexpr int costly_degree = 2;
constexpr int cheap_degree = 4;

/// Without smoothing before, the restriction needs no residual. A fourth sweep gains too little.
constexpr int jacobi_sweeps = 3;
constexpr int braess_sarazin_sweeps = 2;

/// fp16 has ε = 2⁻¹¹. A definite cycle feels its square, and the residuals of a K-cycle, which are
/// of smooth vectors, ε itself. Saddle points are too ill-conditioned for it.
constexpr double definite_fp16_limit = 2e6;
constexpr double nonsymmetric_fp16_limit = 2e3;

Method relaxation(RelaxationType type, Diagonal diagonal, int sweeps) {
  return {Relaxation{type, diagonal, sweeps}};
}

/// The levels of a matrix that is not definite.
Multigrid sturdy_multigrid(CoarseSpace space, double threshold, const Method& smoother,
                           SmoothingSides sides) {
  Multigrid method;
  for (int number = 0; number < described_levels; ++number) {
    Level& level = method.levels.emplace_back();
    level.smoother = smoother;
    level.sides = sides;
    level.coarsening.space = space;
    level.coarsening.strength = StrengthMeasure::two_way;
    level.coarsening.threshold = threshold;
    level.coarsening.strong_rounds = 1;
    level.cycle = strong_cycle(number);
  }
  method.coarsest = Method{Direct{}};
  return method;
}

}  // namespace

CycleType strong_cycle(int level) {
  return level < twice_visited_levels ? CycleType::k : CycleType::v;
}

Multigrid definite_multigrid(const SystemFacts& facts) {
  const bool has_scalar_levels = (facts.modes > 0 ? facts.modes : facts.block_size) == 1;
  Multigrid method;
  for (int number = 0; number < described_levels; ++number) {
    Level& level = method.levels.emplace_back();
    level.smoother = relaxation(RelaxationType::chebyshev, Diagonal::l1,
                                number < costly_levels ? costly_degree : cheap_degree);
    level.coarsening.threshold =
        number > 0 && has_scalar_levels ? choosy_threshold : usual_threshold;
    level.coarsening.has_second_pass = number > 0;
  }
  Direct direct;
  direct.equilibrates = false;
  method.coarsest = Method{direct};
  method.fp16_limit = definite_fp16_limit;
  return method;
}

Multigrid nonsymmetric_multigrid() {
  Multigrid method = sturdy_multigrid(
      CoarseSpace::upwind_aggregation, usual_threshold,
      relaxation(RelaxationType::jacobi, Diagonal::damped, jacobi_sweeps), SmoothingSides::post);
  method.fp16_limit = nonsymmetric_fp16_limit;
  return method;
}

Multigrid saddle_point_multigrid() {
  return sturdy_multigrid(
      CoarseSpace::field_aggregation, choosy_threshold,
      relaxation(RelaxationType::braess_sarazin, Diagonal::damped, braess_sarazin_sweeps),
      SmoothingSides::both);
}

}  // namespace plinthos
