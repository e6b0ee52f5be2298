// The auxiliary spaces of a matrix of edge or face elements, and its Galerkin products with them.
// Each space is a map Q from scalars at the vertices to the matrix's unknowns:
//
//   Π_d, for each axis d   interpolates the d-th component of a vector field
//   G                      the gradient, for edges
//   G′                     the gradient without its heavy rows, where there are some
//
// An edge is heavy if the mass term outweighs the curl there. Smoothing deals with such a region,
// and Π and G′ vanish in it, as they do at fixed unknowns, so that they can jump at its border.
#pragma once

#include <optional>

#include "coarsening/de_rham.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Which spaces there are beside Π.
enum class Gradients { with, without };

/// Maps that share a pattern, as the components of a matrix. See sparse/components.hpp.
struct ComponentMap {
  ComponentMap() = default;
  /// Collective.
  ComponentMap(const Exec& exec, Matrix components);

  Matrix matrix;
  Matrix transposed;
};

/// Each has a component for each space, in the order above.
struct NodalSpaces {
  ComponentMap Q;
  /// If there are gradients: those rows of A·Q in which theirs are not small.
  std::optional<ComponentMap> AQ;
  Matrix product;  ///< Qᵀ·A·Q, regularised
};

/// Keeps the patterns of its products, for new values of A on the same mesh.
class NodalProducts {
 public:
  /// Collective, for a matrix whose diagonal has the given sign. The product borrows its pattern.
  NodalSpaces make(const Exec& exec, const Matrix& A, int sign, const Entities& entities,
                   Gradients gradients);

 private:
  std::optional<Matrix> half_product_;
  std::optional<Matrix> product_;
};

/// For each row, 1 if it is coupled to no other, as a Dirichlet condition leaves it, and else 0.
Array<Index> find_fixed(const Exec& exec, const Matrix& A);

enum class Columns { touching, not_touching };

/// Collective: in the last component, zeroes the columns that have an entry in a flagged row, or
/// those that have none.
void drop_columns(const Exec& exec, Columns which, const Array<Index>& flagged_rows,
                  ComponentMap& Q);

/// Collective: makes each component of B = Qᵀ·A·Q safe where it is singular. Unknowns whose energy
/// is rounding error are left empty, and the other diagonal entries grow a little.
void regularise(const Exec& exec, const Matrix& Qt, const Matrix& A, int sign, Matrix& B);

}  // namespace plinthos::PLINTHOS_BACKEND
