#include "sparse/lanczos.hpp"

#include "comm/sums.hpp"
#include "sparse/packed.hpp"
#include "sparse/tridiagonal.hpp"

namespace plinthos::PLINTHOS_BACKEND {

// The vectors v = D·z are orthogonal under D⁻¹, and are not normalised.
RitzValues lanczos(const Exec& exec, const Matrix& A, const Array<double>& diagonal, int steps) {
  constexpr double exhausted = 1e-20;  // a squared length below this share is rounding error
  const Size size = A.scalar_rows();
  const PackedMatrix packed = pack_plainly(exec, A);
  Array<double> current(exec, size);
  Array<double> previous = zeros<double>(exec, size);
  Array<double> image(exec, size);
  const double* d = diagonal.data();
  const auto sum = [&](const auto& body) {
    return reduce_over_ranks<Sum, 1>(exec, A.comm(), "lanczos", size, body).at[0];
  };
  double length =
      sum([=, first = A.partition.first() * A.height, z = current.data()] PLINTHOS_DEVICE(Size k) {
        z[k] = ratio(1 + noise(first + k + 1), sqrt(d[k]));
        return Values<1>{{d[k] * square(z[k])}};
      });
  Tridiagonal projection;
  for (double beta = 0; steps > 0 && length > 0; --steps) {
    const double* z = current.data();
    const double* w = image.data();
    apply(exec, packed, z, image.data());
    const double alpha =
        sum([=] PLINTHOS_DEVICE(Size k) { return Values<1>{{z[k] * w[k]}}; }) / length;
    projection.diagonal.push_back(alpha);
    projection.squares_beside.push_back(beta);
    const double next_length = sum([=, next = previous.data()] PLINTHOS_DEVICE(Size k) {
      next[k] = ratio(w[k], d[k]) - alpha * z[k] - beta * next[k];
      return Values<1>{{d[k] * square(next[k])}};
    });
    current.swap(previous);
    beta = next_length / length;
    length = beta > exhausted ? next_length : 0;
  }
  if (projection.diagonal.empty()) return {};
  return {projection.eigenvalue(0), projection.eigenvalue(projection.diagonal.size() - 1)};
}

}  // namespace plinthos::PLINTHOS_BACKEND
