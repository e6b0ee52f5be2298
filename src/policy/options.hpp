// Everything that a user can set. solver/option_table.hpp gives each its name, range and help. An
// empty optional, like `automatic`, leaves the choice to the policy.
#pragma once

#include <optional>

#include "exec/types.hpp"
#include "krylov/options.hpp"
#include "method/choices.hpp"
#include "sparse/input.hpp"

namespace plinthos {

/// How the prolongator is made from the aggregates.
enum class Prolongation { automatic, smoothed, plain, upwind };

/// Around the nodes of a distance-2 independent set, or by matching pairs once, twice or thrice.
enum class Aggregation { automatic, independent_set, size_2, size_4, size_8 };

struct CoarseningOptions {
  Aggregation aggregation = Aggregation::automatic;
  Prolongation prolongation = Prolongation::automatic;
  /// A coupling is strong if it is at least this share of the largest in either of its rows.
  std::optional<double> strength_threshold;
  /// The weight of the prolongator's Jacobi step, on a scale where the automatic one is 4/3.
  std::optional<double> damping;
};

/// Gauss–Seidel runs forwards before the coarse correction, and backwards after it.
enum class SmootherType {
  automatic,
  chebyshev,
  jacobi,
  gauss_seidel,
  symmetric_gauss_seidel,
  dilu
};

struct SmootherOptions {
  SmootherType type = SmootherType::automatic;
  std::optional<SmoothingSides> sides;
  std::optional<int> sweeps;         ///< sweeps of a relaxation, or Chebyshev's degree
  std::optional<int> sweeps_before;  ///< these two override the sides and the sweeps, and may be 0
  std::optional<int> sweeps_after;
  std::optional<double> damping;  ///< the weight of a relaxation sweep
};

struct MultigridOptions {
  int max_levels = usual_max_levels;
  int coarse_size = usual_coarse_size;
  /// It bounds the coarse size. Below the caller's own transfers it takes that size's place.
  std::optional<int> max_coarse_size;
  bool inverts_coarsest = true;  ///< if not, the coarsest level is only smoothed
  /// If so, the last level gets a sparse direct solve whatever its size, and not a dense inverse.
  bool factors_coarsest = false;
  std::optional<CycleType> cycle;
  Precision precision = Precision::automatic;
  CoarseningOptions coarsening;
  SmootherOptions smoother;
};

enum class PreconditionerType {
  automatic,
  multigrid,
  simple,
  field_split,
  cpr,
  schwarz,
  direct,
  auxiliary_space,
  none
};

struct PreconditionerOptions {
  /// Unknowns per node, 1 to 64. A matrix of scalars is regrouped into blocks of this size.
  std::optional<int> block_size;
  PreconditionerType type = PreconditionerType::automatic;
  /// A method that is set is only the first to be tried, and the automatic choice takes over where
  /// it fails.
  bool falls_back = true;
  /// The automatic choice takes no direct solve that is predicted to need longer than this.
  double direct_seconds = 100;
  Reuse reuse = Reuse::automatic;
  MultigridOptions multigrid;
  OptionalMethod
      method;  ///< if there is one, it takes the place of the type and the multigrid's options
};

struct Options {
  Backend backend = Backend::automatic;
  StorageOptions storage;
  KrylovOptions krylov;
  PreconditionerOptions preconditioner;
};

/// What a preconditioner is built for.
enum class Role {
  /// For Engine::solve, whose flexible iterations allow single-precision vectors.
  inside_solver,
  /// For Engine::precondition: a fixed linear operator, by default symmetric if A is definite.
  fixed_operator,
};

}  // namespace plinthos
