// The K-cycle's two Krylov steps on a coarse level, with their scalars on the back end.
#pragma once

#include <functional>

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

class KrylovSteps {
 public:
  /// Improves an iterate for the given right-hand side.
  using Cycle = std::function<void(ConstVector b, Iterate& iterate)>;

  /// The steps minimise the energy of the error for a definite matrix, and else the residual.
  KrylovSteps(const Exec& exec, Size size, bool has_double_vectors, bool is_definite);

  /// Collective: from a zero iterate, the best combination of two cycles.
  void solve(const Exec& exec, const PackedMatrix& A, const Cycle& cycle, ConstVector b,
             Iterate& iterate);

  template <class V>
  void solve_as(const Exec& exec, const PackedMatrix& A, const Cycle& cycle, const V* b,
                Iterate& iterate);

 private:
  bool is_definite_;
  WorkVector extra_;
  WorkVector first_image_;
  WorkVector residual_;
  Array<Values<3>> dots_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
