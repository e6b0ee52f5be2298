#include "policy/coupled.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "method/properties.hpp"
#include "policy/customise.hpp"
#include "policy/presets.hpp"

namespace plinthos {
namespace {

/// Beyond this, convection makes the split's Schur complement worse than a monolithic cycle.
constexpr double most_skewness = 1.1;
/// A free field without nodes, as on a staggered grid, has short rows and a cheap monolithic cycle.
constexpr double most_skewness_without_nodes = 0.5;
/// An eigenvalue of D⁻¹·F below this is no rounding error.
constexpr double negative_eigenvalue = -1e-6;

/// Multipliers on an interface touch less than this share of the unknowns; a pressure touches all.
constexpr double interface_share = 0.25;
/// An augmented matrix may be this much fuller than F.
constexpr double most_augmentation_fill = 1;
/// The penalty is twice as stiff as F: more would slow the cycle, and less the outer method.
constexpr double augmentation_weight = 0.5;
/// It stiffens the coarse levels' interface, which then needs this degree of smoothing.
constexpr int augmented_coarse_degree = 4;

/// Up to this spread, the diagonal of the Schur complement serves as well as a cycle on it.
constexpr double diagonal_spread = 1.5;
/// If more of F's rows than this do not sum to zero, it holds a time step's mass matrix.
constexpr double time_step_share = 0.5;

/// Chebyshev's degree over the root of the condition number: the error falls to about a fifth.
constexpr double steps_per_root = 1.2;
/// Beyond this degree, the outer iteration makes better use of the products.
constexpr int highest_mass_degree = 16;
/// Ritz values fall short of the spectrum's end by less than this.
constexpr double ritz_margin = 1.05;
/// A polynomial stays good while the ends of its interval move by less than this.
constexpr double spectrum_drift = 1.05;

/// The velocities of stable elements are quadratic, and have many middling couplings. Without a
/// near-nullspace the aggregates must stay small.
constexpr double velocity_threshold = 0.4;
/// Convection needs more smoothing, and so do coupled components without their rotations.
constexpr int convective_sweeps = 4;
constexpr int stabilised_sweeps = 5;
constexpr int modeless_degree = 3;

/// Convection dominates the deep levels of stabilised flow, where full Jacobi steps amplify errors.
constexpr double deep_damping = 0.8;

/// A fourth sweep still saves more iterations than it costs.
constexpr int cpr_sweeps = 4;

/// The shortest cycles of GMRES that cost hardly an iteration.
constexpr int mass_like_restart = 4;
constexpr int cpr_restart = 8;
constexpr int usual_restart = 12;
constexpr int long_restart = 30;

/// These methods gain a digit in 3 to 12 iterations where they suit.
constexpr StagnationTest split_stagnation{/*window=*/40, /*least_gain=*/10};
constexpr StagnationTest cpr_stagnation{/*window=*/24, /*least_gain=*/10};

bool has_nodes(const SplitFacts& split) {
  return split.node_size * split.copies > 1;
}

bool lacks_rotations(const SplitFacts& split) {
  return split.node_size > 1 && split.modes == 0;
}

int chebyshev_degree(const SplitFacts& split) {
  const double condition = split.greatest_eigenvalue / split.least_eigenvalue;
  return static_cast<int>(std::ceil(steps_per_root * std::sqrt(condition)));
}

Multigrid chebyshev_alone(const SplitFacts& split) {
  Relaxation polynomial{RelaxationType::chebyshev, Diagonal::plain,
                        std::min(chebyshev_degree(split), highest_mass_degree)};
  polynomial.damping = 1 / (ritz_margin * split.greatest_eigenvalue);
  polynomial.lower_end = split.least_eigenvalue * polynomial.damping;
  Multigrid method = definite_multigrid({});
  method.levels.resize(1);
  method.levels.front().smoother = Method{polynomial};
  method.levels.front().sides = SmoothingSides::pre;
  method.max_levels = 1;
  return method;
}

Multigrid convective_multigrid(int sweeps) {
  Multigrid method = nonsymmetric_multigrid();
  for (Level& level : method.levels) {
    level.coarsening.threshold = velocity_threshold;
    std::get<Relaxation>((*level.smoother).kind).sweeps = sweeps;
  }
  return method;
}

Multigrid free_field_multigrid(const SplitFacts& split, SplitKind kind) {
  if (split.skewness >= slight_skewness) return convective_multigrid(convective_sweeps);
  SystemFacts field;
  field.block_size = split.node_size;
  field.modes = split.modes;
  field.elements = split.has_vertex_space ? Elements::quadratic : Elements::ordinary;
  Multigrid method = definite_multigrid(field);
  if (split.modes == 0) method.levels.front().coarsening.threshold = velocity_threshold;
  for (Level& level : method.levels) {
    int& degree = std::get<Relaxation>((*level.smoother).kind).sweeps;
    if (lacks_rotations(split)) degree = std::max(degree, modeless_degree);
    if (kind == SplitKind::augmented && &level != &method.levels.front())
      degree = std::max(degree, augmented_coarse_degree);
  }
  return method;
}

bool has_time_step(const SplitFacts& split) {
  return split.massive_share > time_step_share;
}

}  // namespace

SplitKind split_kind(const SystemFacts& facts, bool insists) {
  if (!facts.split) return SplitKind::none;
  const SplitFacts& split = *facts.split;
  if (facts.has_border) return SplitKind::bordered;
  const bool suits =
      split.has_regular_signs &&
      split.skewness <= (has_nodes(split) ? most_skewness : most_skewness_without_nodes) &&
      split.least_eigenvalue > negative_eigenvalue;
  if (!suits && !insists) return SplitKind::none;
  if (split.constraints <= most_bordered) return SplitKind::bordered;
  if (!split.has_corner && !split.has_given_schur && split.coupled_share < interface_share &&
      split.augmentation_fill < most_augmentation_fill) {
    return SplitKind::augmented;
  }
  if (split.skewness >= slight_skewness) return SplitKind::convective;
  return split.least_eigenvalue >= mass_like_eigenvalue ? SplitKind::mass_like
                                                        : SplitKind::diffusive;
}

Attempt field_split_attempt(const SystemFacts& facts, const MultigridOptions& options, Role role) {
  const SplitFacts& split = *facts.split;
  const SplitKind kind = split_kind(facts, true);
  const Method scalar_cycle{customise(definite_multigrid({}), options, 0, role)};
  FieldSplit method;
  method.free_field = Method{customise(free_field_multigrid(split, kind), options, 0, role)};
  method.weight = mass_weight;
  // The user's own Krylov method may need a symmetric operator for a symmetric matrix.
  if (role == Role::fixed_operator && facts.matrix.is_symmetric)
    method.factorization = Factorization::full;
  method.multiplies = role == Role::inside_solver && has_nodes(split);
  int restart = usual_restart;
  if (kind == SplitKind::bordered) {
    method.factorization = Factorization::bordered;
    method.constraints = Method{Direct{}};
  } else if (kind == SplitKind::augmented) {
    method.schur = SchurForm::augmented;
    method.weight = augmentation_weight;
  } else if (kind == SplitKind::mass_like) {
    Multigrid polynomial = chebyshev_alone(split);
    polynomial.precision = options.precision;
    polynomial.has_double_vectors = role == Role::fixed_operator;
    method.free_field = Method{polynomial};
    method.schur = SchurForm::product;
    method.constraints = scalar_cycle;
    restart = mass_like_restart;
  } else if (!split.has_given_schur) {
    if (split.corner_spread > diagonal_spread) method.constraints = scalar_cycle;
    method.has_time_step = has_time_step(split);
    method.has_convection = kind == SplitKind::convective;
    if (method.has_time_step || method.has_convection) method.laplacian = scalar_cycle;
  }
  if (split.has_given_schur && kind != SplitKind::bordered) {
    method.schur = SchurForm::given;
    method.constraints = scalar_cycle;
  }
  if (kind == SplitKind::convective || lacks_rotations(split)) restart = long_restart;
  return {{method}, KrylovMethod::gmres, restart, split_stagnation};
}

Attempt cpr_attempt(const SystemFacts& facts, const MultigridOptions& options, Role role) {
  Level cells;
  cells.smoother = Method{Relaxation{RelaxationType::jacobi, Diagonal::plain, cpr_sweeps}};
  cells.sides = SmoothingSides::post;
  cells.coarsening.space = CoarseSpace::pressure;
  cells.coarsening.pressure = *facts.pressure;
  Multigrid method = customise(definite_multigrid({}), options, 0, role);
  method.levels.insert(method.levels.begin(), cells);
  method.max_levels += 1;
  // The sweeps take the residual of a smooth pressure, which the rounding of fp16 would swamp.
  method.fp16_limit = 0;
  if (method.coarsest && !needs_host(*method.coarsest)) method.coarsest = Method{Direct{}};
  return {{method}, KrylovMethod::gmres, cpr_restart, cpr_stagnation};
}

Attempt stabilised_flow_attempt(const MultigridOptions& options, Role role) {
  MultigridOptions smoothed = options;
  smoothed.coarsening.prolongation = Prolongation::smoothed;
  Multigrid method = customise(convective_multigrid(stabilised_sweeps), smoothed, 0, role);
  std::get<Relaxation>((*method.levels.back().smoother).kind).damping *= deep_damping;
  return {{method}, KrylovMethod::gmres, usual_restart, split_stagnation};
}

bool get_same_split(const SystemFacts& a, const SystemFacts& b) {
  if (a.split.has_value() != b.split.has_value()) return false;
  if (!a.split) return true;
  const auto grounds = [](const SystemFacts& facts) {
    const SplitFacts& split = *facts.split;
    return std::tuple(split_kind(facts, false), split_kind(facts, true), has_time_step(split),
                      split.corner_spread > diagonal_spread, split.has_given_schur,
                      split.skewness >= slight_skewness, split.has_vertex_space, split.node_size,
                      split.copies);
  };
  const auto are_close = [](double x, double y) {
    return x < spectrum_drift * y && y < spectrum_drift * x;
  };
  return grounds(a) == grounds(b) &&
         (split_kind(a, true) != SplitKind::mass_like ||
          (are_close(a.split->least_eigenvalue, b.split->least_eigenvalue) &&
           are_close(a.split->greatest_eigenvalue, b.split->greatest_eigenvalue)));
}

}  // namespace plinthos
