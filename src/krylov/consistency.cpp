#include "krylov/consistency.hpp"

#include <cmath>

#include "comm/sums.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The sum of n rounded terms of random sign is off by a few ε times their Euclidean norm.
constexpr double rounding_sum = 2e-14;

/// |Σ v_i| / ‖v‖
double relative_sum(const LinearSystem& system, const double* v) {
  Norm norm(system.exec, system.comm);
  system.comm.checkpoint();
  const double length = norm(v, system.size);
  const auto sum = reduce_over_ranks<Sum, 1>(
      system.exec, system.comm, "sum", system.size,
      [=] PLINTHOS_DEVICE(Size i) { return Values<1>{{ratio(v[i], length)}}; });
  return std::abs(sum.at[0]);
}

}  // namespace

double least_residual(const LinearSystem& system, const double* b) {
  // The equations sum to zero if they do so for a random x.
  const Partition rows(system.comm, static_cast<Index>(system.size));
  const Array<double> x = noise_vector(system.exec, rows.first(), system.size);
  Array<double> y(system.exec, system.size);
  system.comm.checkpoint();
  system.matrix(x.data(), y.data());
  if (const Array<double>* scale = system.preparation.row_scale)
    divide_entries(system.exec, *scale, y.data(), y.data());
  if (!(relative_sum(system, y.data()) < rounding_sum)) return 0;
  return relative_sum(system, b) / std::sqrt(static_cast<double>(rows.total()));
}

double remove_unreachable(const LinearSystem& system, double* r) {
  // The scaled equations sum to zero with the reciprocals of their scales as weights.
  const Array<double>* scales = system.preparation.row_scale;
  const double* scale = scales != nullptr ? scales->data() : nullptr;
  const auto weight = [=] PLINTHOS_DEVICE(Size i) -> double {
    return scale != nullptr ? 1 / scale[i] : 1;
  };
  const auto sums = reduce_over_ranks<Sum, 2>(
      system.exec, system.comm, "unreachable part", system.size, [=] PLINTHOS_DEVICE(Size i) {
        return Values<2>{{weight(i) * r[i], square(weight(i))}};
      });
  for_each(system.exec, "remove unreachable part", system.size,
           [=, amount = sums.at[0] / sums.at[1]] PLINTHOS_DEVICE(Size i) {
             r[i] -= amount * weight(i);
           });
  return std::abs(sums.at[0]) / std::sqrt(sums.at[1]);
}

}  // namespace plinthos::PLINTHOS_BACKEND
