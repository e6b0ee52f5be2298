// A saddle point [F G; B C] taken apart, with each field in a numbering of its own.
#pragma once

#include "coarsening/free_field.hpp"
#include "coarsening/problem.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Which unknowns go where. New values seldom change that.
struct SplitLayout {
  Array<Kind> kinds;  ///< of the owned unknowns
  FreeField free;
  Subset constraints;
  Array<Index> fixed;
  std::shared_ptr<const EmbeddedSpace> vertex_space = {};  ///< of F, if it has one
  std::optional<double> hash_of_modes = {};                ///< those that it was sought with
};

/// It borrows nothing. Fixed unknowns are coupled to nothing, and are solved apart.
struct SplitSystem {
  std::shared_ptr<SplitLayout> layout;
  const Subset& free = layout->free.unknowns;
  const Subset& constraints = layout->constraints;
  const Array<Index>& fixed = layout->fixed;
  Array<double> fixed_diagonal = {};

  Problem F = {};
  Matrix G = {};
  Matrix B = {};
  Matrix C = {};
  Array<double> diagonal = {};           ///< D, F's own; zero for a fixed unknown
  Array<double> coupling_diagonal = {};  ///< s, that of B·D⁻¹·G
  bool has_hubs = false;                 ///< so that a row of G may be one; see hub_length
  int schur_sign = -1;                   ///< that of most of the diagonal of C − B·D⁻¹·G
  std::optional<Matrix> given_schur = {};
};

/// Collective. Null, if the matrix shows no constraints. It keeps the layout of other values on the
/// same pattern, if there is one and it still holds.
std::unique_ptr<SplitSystem> split_into_fields(const Exec& exec, const Problem& problem,
                                               const MatrixFacts& facts,
                                               std::shared_ptr<SplitLayout> last = nullptr);

/// Collective: the split that preparation left in the problem, or else a new one. Throws an
/// InputError if the matrix shows no constraints.
std::shared_ptr<SplitSystem> take_split(const Exec& exec, const Problem& problem);

/// Collective: C − weight·diag(s), which stands for a mass matrix of the constraints.
Matrix mass_like_schur(const Exec& exec, const SplitSystem& split, double weight);

}  // namespace plinthos::PLINTHOS_BACKEND
