// What the policy knows of a saddle point [F G; B C]. D is F's diagonal, and s that of B·D⁻¹·G.
#pragma once

#include "exec/types.hpp"

namespace plinthos {

/// From this least eigenvalue of D⁻¹·F on, F is as good as a mass matrix and needs no hierarchy.
constexpr double mass_like_eigenvalue = 0.2;
/// Below this skewness, F counts as symmetric.
constexpr double slight_skewness = 0.01;
/// C − this·diag(s) stands for the pressure's mass matrix. For Biot it is a fixed-stress split.
constexpr double mass_weight = 2.5;

/// Each bordered constraint costs a cycle in the setup, and a vector in each iteration.
constexpr GlobalIndex most_bordered = 8;

struct SplitFacts {
  GlobalIndex constraints = 0;
  int node_size = 1;  ///< of F's blocks
  int copies = 1;     ///< of one scalar matrix, which F consists of
  int modes = 0;
  bool has_vertex_space = false;  ///< F is of quadratic elements, whose vertices were found
  bool has_given_schur = false;

  /// Whether D has one sign, and the diagonal of C − B·D⁻¹·G has no zero and mostly one sign.
  bool has_regular_signs = false;
  double skewness = 0;             ///< Σ|F − Fᵀ| / 2Σ|D|
  double constant_eigenvalue = 0;  ///< the Rayleigh quotient of D⁻¹·F for a constant vector
  /// Of D⁻¹·F, from within. They are close only if the least is mass-like and the skewness slight.
  double least_eigenvalue = 0;
  double greatest_eigenvalue = 0;
  double massive_share = 0;  ///< of F's rows, those that do not sum to zero
  double coupled_share = 0;  ///< of F's rows, those where G has a nonzero
  bool has_corner = false;   ///< whether C has a nonzero
  /// The most that Σ_j |T_ij| exceeds |T_ii| by, as a factor, where T is C − mass_weight·diag(s).
  double corner_spread = 1;
  double augmentation_fill = 0;  ///< the most entries that G·B can have, over F's
};

/// Which of those facts a plan needs, beyond what one pass over the matrix tells.
struct Enquiry {
  bool seeks_pressure = false;
  bool seeks_split = false;   ///< unless it finds a pressure
  bool seeks_flow = false;    ///< likewise
  bool seeks_border = false;  ///< a split whose constraints are the dense rows
  bool insists = false;       ///< takes the likeliest pressure, however unlikely
};

}  // namespace plinthos
