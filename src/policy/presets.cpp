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

/// Once the lines across a boundary layer have shrunk to single nodes, the strongest connection of
/// such a node may lead to none that has an aggregate. Along a much weaker one it would join an
/// aggregate beside it, and cost an iteration.
constexpr double coarse_joining_share = 0.33;

/// Among flat quadratic elements, what positive entries leave of a connection along the wall is up
/// to half of the strongest one. An aggregate that spans such a connection costs an iteration. A
/// higher share would cut the connection towards the thicker of two layers.
constexpr double stretched_scalar_threshold = 0.45;
constexpr double stretched_scalar_share = 0.52;
/// A thin solid bends, which its prolongator follows only along the middling connections too. Its
/// coarse aggregates must be small for the same reason.
constexpr double stretched_block_joining_share = 0.4;
constexpr double stretched_block_interpolation_share = 0.25;
constexpr double stretched_block_coarse_threshold = 0.55;
/// Correcting the kept blocks raises the spectral radius of a filtered matrix.
constexpr double filtered_block_damping = 0.8;

/// The first two levels hold nearly all entries, and degree 3 gains less there than it costs.
/// Below, products are cheap.
constexpr int costly_levels = 2;
constexpr int costly_degree = 2;
constexpr int cheap_degree = 4;

/// A scalar prolongator has only four entries a row, which makes smooth vectors seem stiffer than
/// they are. This makes up for it, and saves up to 6% of the iterations. On later levels, and
/// across jumps in the coefficients, more would cost some.
constexpr double scalar_correction = 1.15;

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

void follow_stretch(Coarsening& coarsening, int level, bool is_scalar) {
  coarsening.strength = StrengthMeasure::stretched;
  if (is_scalar) {
    coarsening.threshold = stretched_scalar_threshold;
    coarsening.joining_share = coarsening.interpolation_share = stretched_scalar_share;
    return;
  }
  if (level > 0) coarsening.threshold = stretched_block_coarse_threshold;
  coarsening.joining_share = stretched_block_joining_share;
  coarsening.interpolation_share = stretched_block_interpolation_share;
  coarsening.damping = filtered_block_damping;
}

}  // namespace

CycleType strong_cycle(int level) {
  return level < twice_visited_levels ? CycleType::k : CycleType::v;
}

Multigrid definite_multigrid(const SystemFacts& facts) {
  const bool has_scalar_levels = (facts.modes > 0 ? facts.modes : facts.block_size) == 1 ||
                                 facts.elements == Elements::discontinuous;
  // Vertices are few, and a new basis leaves modes at the interface that only smoothing removes.
  const bool smooths_more = (facts.elements == Elements::quadratic && !has_scalar_levels) ||
                            facts.elements == Elements::tied;
  const Diagonal diagonal = has_scalar_levels ? Diagonal::l1 : Diagonal::spectral;
  Multigrid method;
  for (int number = 0; number < described_levels; ++number) {
    Level& level = method.levels.emplace_back();
    const bool is_cheap = number >= costly_levels || smooths_more;
    level.smoother =
        relaxation(RelaxationType::chebyshev, diagonal, is_cheap ? cheap_degree : costly_degree);
    level.coarsening.threshold =
        number > 0 && has_scalar_levels ? choosy_threshold : usual_threshold;
    level.coarsening.has_second_pass = number > 0;
    if (number > 0 && has_scalar_levels) level.coarsening.joining_share = coarse_joining_share;
    if (number == 0 && has_scalar_levels) level.correction = scalar_correction;
    if (facts.elements == Elements::stretched)
      follow_stretch(level.coarsening, number, has_scalar_levels);
  }
  if (facts.elements == Elements::quadratic || facts.elements == Elements::discontinuous) {
    Level& level = *method.levels.emplace(method.levels.begin());
    level.smoother = relaxation(RelaxationType::chebyshev, diagonal, costly_degree);
    level.coarsening.space = CoarseSpace::embedded;
  }
  Direct direct;
  direct.equilibrates = false;
  method.coarsest = Method{direct};
  method.fp16_limit = definite_fp16_limit;
  return method;
}

Method in_tied_basis(Method method) {
  Subspace subspace;
  subspace.transfer.space = CoarseSpace::tied;
  subspace.inner = std::move(method);
  return {std::move(subspace)};
}

Multigrid nonsymmetric_multigrid() {
  Multigrid method = sturdy_multigrid(
      CoarseSpace::upwind_aggregation, usual_threshold,
      relaxation(RelaxationType::jacobi, Diagonal::damped, jacobi_sweeps), SmoothingSides::post);
  method.fp16_limit = nonsymmetric_fp16_limit;
  return method;
}

Relaxation dominant_relaxation(const SystemFacts& facts) {
  if (facts.matrix.seems_definite()) return {RelaxationType::chebyshev, Diagonal::l1, cheap_degree};
  return {RelaxationType::jacobi, Diagonal::plain, jacobi_sweeps};
}

Multigrid saddle_point_multigrid() {
  return sturdy_multigrid(
      CoarseSpace::field_aggregation, choosy_threshold,
      relaxation(RelaxationType::braess_sarazin, Diagonal::damped, braess_sarazin_sweeps),
      SmoothingSides::both);
}

}  // namespace plinthos
