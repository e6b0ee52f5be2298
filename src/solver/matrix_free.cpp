#include "solver/matrix_free.hpp"

#include "comm/sums.hpp"
#include "krylov/criterion.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

std::optional<Array<double>> probe_equilibration(const LinearSystem& system) {
  const Exec& exec = system.exec;
  const Size size = system.size;
  const Partition rows(system.comm, static_cast<Index>(size));
  const Array<double> first = noise_vector(exec, rows.first(), size);
  const Array<double> second = noise_vector(exec, rows.total() + rows.first(), size);
  Array<double> factors(exec, size);
  Array<double> image(exec, size);
  system.comm.checkpoint();
  system.matrix(first.data(), factors.data());
  system.matrix(second.data(), image.data());
  const auto sums = reduce_over_ranks<Sum, 2>(
      exec, system.comm, "probe rows", size,
      [factor = factors.data(), other = image.data()] PLINTHOS_DEVICE(Size i) {
        const double norm = hypot(factor[i], other[i]);
        factor[i] = norm > 0 ? 1 / norm : 1;
        return Values<2>{{norm, ratio(1.0, norm)}};
      });
  const auto count = static_cast<double>(rows.total());
  const double spread = ratio(sums.at[0], count) * ratio(sums.at[1], count);
  if (std::isfinite(spread) && spread > least_equilibrated_spread) return factors;
  return {};
}

LinearSystem with_scaled_rows(LinearSystem system, const Array<double>& factors) {
  const Exec& exec = system.exec;
  const auto unscaled = std::make_shared<Array<double>>(exec, system.size);
  system.callers_matrix = system.matrix;
  system.matrix = [&exec, &factors, A = system.matrix](const double* x, double* y) {
    A(x, y);
    multiply_entries(exec, factors, y, y);
  };
  system.preconditioner = [&exec, &factors, unscaled, M = system.preconditioner](const double* r,
                                                                                 double* z) {
    divide_entries(exec, factors, r, unscaled->data());
    M(unscaled->data(), z);
  };
  system.preparation.row_scale = &factors;
  return system;
}

}  // namespace plinthos::PLINTHOS_BACKEND
