// A preconditioning method as plain data: a tree whose leaves are relaxations, patches or a direct
// solve. The policy writes such trees, users may write them as parameter lists, and
// composition/build.hpp turns them into preconditioners.
#pragma once

#include <variant>
#include <vector>

#include "method/choices.hpp"

namespace plinthos {

/// M = I
struct Identity {};

/// Gauss–Seidel runs through the colours forwards, backwards, or both ways.
enum class RelaxationType {
  chebyshev,
  jacobi,
  forward_gauss_seidel,
  backward_gauss_seidel,
  symmetric_gauss_seidel,
  dilu,
  braess_sarazin,  ///< for a saddle point; it brings a diagonal of its own
};

/// The block-diagonal matrix that a relaxation divides by. See smoothers/scaling.hpp.
enum class Diagonal {
  l1,        ///< for a definite matrix
  damped,    ///< for any other
  plain,     ///< the diagonal blocks as they are
  spectral,  ///< for a definite matrix: its diagonal blocks, times the spectral radius they leave
};

/// Each row's damping keeps the spectrum of Diagonal::damped's D⁻¹A below about this. It leaves a
/// fifth in hand below the 2 at which a Jacobi step diverges.
constexpr double damped_spectral_bound = 1.6;

constexpr int most_sweeps = 1000;

struct Relaxation {
  RelaxationType type = RelaxationType::chebyshev;
  Diagonal diagonal = Diagonal::l1;
  int sweeps = 2;      ///< or Chebyshev's degree
  double damping = 1;  ///< multiplies every step
  /// Chebyshev's interval is [lower_end, 1] / damping. With 0 it is the one for a smoother.
  double lower_end = 0;
};

/// Restricted additive Schwarz on overlapping patches, each inverted densely.
struct Patches {};

/// A dense inverse, or a generalised one of a singular matrix.
struct Direct {
  bool equilibrates = true;  ///< a definite matrix is balanced well enough by its diagonal
};

/// A sparse LU factorisation, on the host of the first rank. See direct/direct_solver.hpp.
struct SparseDirect {
  /// Smaller pivots, in rows of norm one, are raised to this, so that a singular matrix has
  /// factors.
  double least_pivot = 1e-16;
};

enum class CoarseSpace {
  smoothed_aggregation,
  plain_aggregation,
  upwind_aggregation,
  field_aggregation,  ///< of a saddle point, with each field smoothed by itself
  given,              ///< the next of the caller's own transfers
  pressure,           ///< one unknown of each cell of a reservoir, as in CPR
  embedded,           ///< continuous linear elements within quadratic or discontinuous ones
  tied,               ///< no coarser, but a basis in which stiff springs are diagonal
};

/// How strongly two nodes are connected. See coarsening/strength.hpp.
enum class StrengthMeasure {
  definite,   ///< by their negative entry, or the norm of their block
  two_way,    ///< by the norms of both of their blocks
  stretched,  ///< as `definite`, less what positive entries cancel
};

struct Coarsening {
  CoarseSpace space = CoarseSpace::smoothed_aggregation;
  StrengthMeasure strength = StrengthMeasure::definite;
  /// A connection is strong if it is at least this share of the strongest of either node.
  double threshold = 0.25;
  /// How often pairs are matched. With 0, aggregates grow around an independent set.
  int matchings = 0;
  /// Whether the nodes that the first roots leave over may form aggregates of their own.
  bool has_second_pass = false;
  /// The rounds in which a leftover node joins along strong connections only.
  int strong_rounds = 0;
  /// The shares of a node's strongest connection below which it ignores one in the later rounds of
  /// joining, and in smoothing the prolongator of scalars or of stretched blocks.
  double joining_share = 0;
  double interpolation_share = 0.15;
  /// Multiplies the Jacobi step that smooths the prolongator.
  double damping = 1;
  int pressure = 0;  ///< for CoarseSpace::pressure, its place in a cell
};

struct Level {
  OptionalMethod smoother;
  SmoothingSides sides = SmoothingSides::both;
  OptionalMethod
      post_smoother;  ///< if there is one, it takes the smoother's place after the correction
  Coarsening coarsening;
  CycleType cycle = CycleType::v;  ///< how the next level is solved
  double correction = 1;           ///< multiplies what comes back from there
};

struct Multigrid {
  std::vector<Level> levels;  ///< from the finest down; the last one repeats
  /// For a level of the coarse size, or if it is sparse and direct for the last level of any size.
  /// Without it, that level is smoothed.
  OptionalMethod coarsest;
  int max_levels = usual_max_levels;
  int coarse_size = usual_coarse_size;  ///< coarsening stops at this many unknowns
  Precision precision = Precision::automatic;
  /// The automatic precision is the narrowest whose limit the estimated condition number is below.
  double fp16_limit = 0;
  double fp32_limit = 1e11;
  /// If not, they are floats unless the matrices are fp64, and the cycle is linear only to 10⁻⁷.
  bool has_double_vectors = false;

  const Level& level(int number) const;
};

enum class Combination {
  additive,        ///< all parts see the same residual
  multiplicative,  ///< each part sees the residual that those before it left
  symmetric,       ///< as that, and then back again from the last but one
};

struct Composite {
  Combination how = Combination::multiplicative;
  std::vector<Method> parts;
};

/// M = P·M_inner·R, where M_inner is for R·A·P.
struct Subspace {
  Coarsening transfer;
  OptionalMethod inner;
};

/// See composition/field_split.hpp. The last two bring a Schur complement of their own.
enum class Factorization { diagonal, upper_triangular, full, simple, bordered };

/// The most constraints of Factorization::bordered, which keeps a vector for each.
constexpr int largest_border = 64;

/// What stands for the Schur complement C − B·F⁻¹·G. D is F's diagonal, and s that of B·D⁻¹·G.
enum class SchurForm {
  mass,       ///< C − weight·diag(s)
  product,    ///< C − B·D⁻¹·G
  augmented,  ///< as `mass`, and F becomes F + G·diag(weight·s)⁻¹·B
  given,      ///< the caller's matrix
};

/// A block preconditioner for a saddle point [F G; B C].
struct FieldSplit {
  Factorization factorization = Factorization::upper_triangular;
  SchurForm schur = SchurForm::mass;
  double weight = 1;
  OptionalMethod free_field;
  OptionalMethod constraints;  ///< without it, the Schur complement's diagonal is inverted
  /// For C − B·D⁻¹·G, in the next two terms. See composition/schur_inverse.hpp.
  OptionalMethod laplacian;
  bool has_time_step = false;
  bool has_convection = false;
  /// Whether GMRES minimises the residual in units that make both fields' diagonals one.
  bool weighs_residual = true;
  /// Whether the upper triangular form also gives GMRES its product, from F's nodes and with G·p
  /// reused.
  bool multiplies = false;
};

/// Hiptmair and Xu's method for edge or face elements. See auxiliary/auxiliary_space.hpp.
struct AuxiliarySpace {
  Relaxation smoother;   ///< on the edges and faces, before and after the nodal correction
  OptionalMethod nodal;  ///< for the nodal problems, stacked into one
  /// These two are for the smoother, and mean what a Multigrid's do.
  Precision precision = Precision::automatic;
  bool has_double_vectors = false;
};

struct Method {
  std::variant<Identity, Relaxation, Patches, Direct, Multigrid, Composite, Subspace, FieldSplit,
               AuxiliarySpace, SparseDirect>
      kind;
};

}  // namespace plinthos
