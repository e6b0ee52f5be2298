// The solve phase's products with some of the nodal spaces: one pass over their shared pattern
// serves them all.
#pragma once

#include "auxiliary/nodal_spaces.hpp"
#include "sparse/vector_view.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// `count` consecutive components, from `first` on.
struct ComponentRange {
  int first = 0;
  int count = 0;
};

/// A vector with `stride` doubles for each vertex, of which a transfer's start at `first`.
struct NodalVector {
  double* values = nullptr;
  int stride = 0;
  int first = 0;
};

/// For scaled vectors: the restriction is then Qᵀ·diag(before)/gain, and the prolongation is
/// gain·diag(after)·Q. Without factors, vectors are not scaled.
struct VectorScaling {
  const Array<double>* before = nullptr;
  const Array<double>* after = nullptr;
  double gain = 1;
};

/// Every call is collective.
class NodalTransfer {
 public:
  /// For edge or face vectors of doubles or floats, and nodal ones of the given stride. It borrows
  /// nothing.
  NodalTransfer(const Exec& exec, const ComponentMap& Q, ComponentRange components,
                VectorScaling scaling, bool is_double, int stride);

  /// rhs = Qᵀ·r
  void restrict_to(ConstVector r, NodalVector rhs) const;
  /// rhs += Qᵀ·r
  void add_to(ConstVector r, NodalVector rhs) const;
  /// x += Q·y
  void add_from(NodalVector y, Vector x) const;

  /// A pattern with `count` weights of the vectors' type in each entry.
  struct Weights {
    Csr pattern;
    SharedHalo halo;
    WorkVector storage;
    ConstVector values;
  };

 private:
  const Exec& exec_;
  int count_;
  double gain_;
  Weights restriction_;
  Weights prolongation_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
