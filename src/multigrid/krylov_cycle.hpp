// The K-cycle's two Krylov steps on a coarse level, with their scalars on the back end.
#pragma once

#include <functional>

#include "smoothers/smoother.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

template <class V>
class KrylovSteps {
 public:
  /// Improves an iterate for the given right-hand side.
  using Cycle = std::function<void(const V* b, Iterate<V>& iterate)>;

  /// The steps minimise the energy of the error for a definite matrix, and else the residual.
  KrylovSteps(const Exec& exec, Size size, bool is_definite);

  /// Collective: from a zero iterate, the best combination of two cycles.
  void solve(const Exec& exec, const PackedMatrix& A, const Cycle& cycle, const V* b,
             Iterate<V>& iterate);

 private:
  bool is_definite_;
  Array<V> extra_;
  Array<V> first_image_;
  Array<V> residual_;
  Array<Values<3>> dots_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
