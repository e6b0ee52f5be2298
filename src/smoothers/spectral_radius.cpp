#include "smoothers/spectral_radius.hpp"

#include "comm/sums.hpp"
#include "sparse/tridiagonal.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The top of a dense spectrum is found this soon.
constexpr int steps = 8;

// The vectors are not normalised: within these few steps their lengths stay in range.
template <class V>
std::vector<Values<2>> lanczos_products(const Exec& exec, const Matrix& A,
                                        const PackedMatrix& packed) {
  const Size size = A.scalar_rows();
  Array<V> vectors = zeros<V>(exec, 3 * size);
  Array<Values<2>> products(exec, steps);  // v·v and v·Av
  V* current = vectors.data();
  V* previous = current + size;
  V* image = previous + size;
  for_each(exec, "noise", size,
           [=, first = A.partition.first() * A.height] PLINTHOS_DEVICE(Size k) {
             current[k] = static_cast<V>(noise(first + k + 1));
           });
  A.comm().checkpoint();
  for (int step = 0; step < steps; ++step) {
    Values<2>* now = products.data() + step;
    apply(exec, packed, current, image);
    sum_over_ranks(exec, A.comm(), "lanczos", size, now, [=] PLINTHOS_DEVICE(Size k) {
      const double v = current[k];
      return Values<2>{{v * v, v * image[k]}};
    });
    for_each(exec, "lanczos step", step + 1 < steps ? size : 0, [=] PLINTHOS_DEVICE(Size k) {
      const double alpha = ratio(now->at[1], now->at[0]);
      const double beta = step > 0 ? ratio(now->at[0], now[-1].at[0]) : 0;
      previous[k] = static_cast<V>(image[k] - alpha * current[k] - beta * previous[k]);
    });
    std::swap(current, previous);
  }
  return download(exec, products);
}

}  // namespace

double spectral_radius(const Exec& exec, const ScaledSystem& system) {
  constexpr double exhausted = 1e-10;  // a squared length below this share is rounding error
  const Matrix& A = system.problem.A;
  const std::vector<Values<2>> products = system.has_double_vectors
                                              ? lanczos_products<double>(exec, A, system.A)
                                              : lanczos_products<float>(exec, A, system.A);
  Tridiagonal projection;
  double length = 0;
  for (const auto& [at] : products) {
    if (at[0] <= exhausted * length) break;
    projection.diagonal.push_back(at[1] / at[0]);
    projection.squares_beside.push_back(ratio(at[0], length));
    length = at[0];
  }
  return projection.diagonal.empty() ? 0 : projection.eigenvalue(projection.diagonal.size() - 1);
}

}  // namespace plinthos::PLINTHOS_BACKEND
