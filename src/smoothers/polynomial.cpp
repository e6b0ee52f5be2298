#include "smoothers/polynomial.hpp"

#include <cmath>

#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

std::vector<double> chebyshev_weights(int degree) {
  // The interval's lower end is a fit to the one that minimises the V-cycle's bound.
  const double low = 1 / (1 + 2 * std::pow(degree, 1.4));
  std::vector<double> weights;
  for (int step = 0; step < degree; ++step) {
    // Large and small roots alternate, so that no partial product amplifies rounding errors.
    const int k = step % 2 == 0 ? step / 2 : degree - 1 - step / 2;
    weights.push_back(2 / (1 + low + (1 - low) * std::cos(M_PI * (k + 0.5) / degree)));
  }
  return weights;
}

template <class V>
void richardson(const Exec& exec, const PackedMatrix& A, Size size,
                const std::vector<double>& weights, const V* b, Iterate<V>& iterate) {
  for (std::size_t k = 0; k < weights.size(); ++k) {
    const auto weight = static_cast<V>(weights[k]);
    if (!iterate.is_zero) {
      apply<V>(exec, A, iterate.x, iterate.spare, {-weight, 1, iterate.x, weight, b},
               iterate.columns);
    } else if (k + 1 < weights.size()) {
      // From zero, two steps take one product.
      const auto next = static_cast<V>(weights[++k]);
      apply<V>(exec, A, b, iterate.spare, {-weight * next, weight + next, b}, iterate.columns);
    } else {
      combine<V>(exec, size * iterate.columns, iterate.spare, weight, b);
    }
    iterate.advance();
  }
}

template void richardson(const Exec&, const PackedMatrix&, Size, const std::vector<double>&,
                         const float*, Iterate<float>&);
template void richardson(const Exec&, const PackedMatrix&, Size, const std::vector<double>&,
                         const double*, Iterate<double>&);

}  // namespace plinthos::PLINTHOS_BACKEND
