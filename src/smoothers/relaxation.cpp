#include "smoothers/relaxation.hpp"

#include "smoothers/braess_sarazin.hpp"
#include "smoothers/multicolour.hpp"
#include "smoothers/polynomial.hpp"
#include "smoothers/scaling.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Scaling scaling_for(const Exec& exec, const Relaxation& method, const Problem& problem) {
  if (method.type == RelaxationType::braess_sarazin)
    return root_scaling(exec, problem.schur_approximation(exec).diagonal, 1);
  if (method.diagonal == Diagonal::plain) return plain_scaling(exec, problem.A);
  if (method.diagonal == Diagonal::damped)
    return jacobi_scaling(exec, problem.A, problem.reference);
  if (method.diagonal == Diagonal::spectral)
    return unit_diagonal_scaling(exec, problem.A, problem.reference, problem.sign);
  return definite_scaling(exec, problem.A, problem.reference, problem.sign);
}

bool share_scaling(const Relaxation& a, const Relaxation& b) {
  const bool is_saddle = a.type == RelaxationType::braess_sarazin;
  return is_saddle == (b.type == RelaxationType::braess_sarazin) &&
         (is_saddle || a.diagonal == b.diagonal);
}

std::unique_ptr<Preconditioner> make_relaxation(const Exec& exec, const Relaxation& method,
                                                const ScaledSystem& system) {
  switch (method.type) {
    case RelaxationType::chebyshev:
    case RelaxationType::jacobi:
      return make_polynomial(exec, method, system);
    case RelaxationType::braess_sarazin:
      return make_braess_sarazin(exec, method, system);
    default:
      return make_multicolour(exec, method, system);
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
