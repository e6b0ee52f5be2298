#include "sparse/vectors.hpp"

#include <numeric>

#include "comm/sums.hpp"
#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr double tiny = 0x1p-450;
constexpr double huge = 0x1p450;
constexpr double shift = 0x1p600;

/// The column that item k of a batch belongs to. On a GPU, a run-time index would move them out of
/// registers.
PLINTHOS_INLINE double* column_of(const Batch& batch, Size k) {
  if (!is_gpu) return batch.columns[k % batch_columns];
  double* found = nullptr;
  PLINTHOS_UNROLL
  for (int c = 0; c < batch_columns; ++c) found = c == k % batch_columns ? batch.columns[c] : found;
  return found;
}

/// The squares of the tiny, the ordinary and the huge entries, the outer two shifted into range.
void sum_squares(const Exec& exec, const double* x, Size size, Values<3>* sums) {
  reduce<Sum>(exec, "norm", size, sums, [=] PLINTHOS_DEVICE(Size k) {
    const double value = fabs(x[k]);
    if (value < tiny) return Values<3>{{square(value * shift), 0, 0}};
    if (value > huge) return Values<3>{{0, 0, square(value / shift)}};
    return Values<3>{{0, square(value), 0}};
  });
}

template <class V>
void combine_entries(const Exec& exec, Size size, V* y, V a, const V* u, V b, const V* v) {
  for_each(exec, "combine", size,
           [=] PLINTHOS_DEVICE(Size k) { y[k] = v != nullptr ? a * u[k] + b * v[k] : a * u[k]; });
}

}  // namespace

void combine(const Exec& exec, Size size, Vector y, double a, ConstVector u, double b,
             ConstVector v) {
  with_entry_type(y, [&](auto entry) {
    using V = decltype(entry);
    combine_entries<V>(exec, size, y.as<V>(), static_cast<V>(a), u.as<V>(), static_cast<V>(b),
                       v.as<V>());
  });
}

void multiply_entries(const Exec& exec, const Array<double>& factors, const double* x, double* y) {
  for_each(exec, "multiply entries", factors.size(),
           [=, factor = factors.data()] PLINTHOS_DEVICE(Size k) { y[k] = factor[k] * x[k]; });
}

void divide_entries(const Exec& exec, const Array<double>& factors, const double* x, double* y) {
  for_each(exec, "divide entries", factors.size(),
           [=, factor = factors.data()] PLINTHOS_DEVICE(Size k) { y[k] = x[k] / factor[k]; });
}

Array<double> noise_vector(const Exec& exec, GlobalIndex first, Size size) {
  Array<double> vector(exec, size);
  for_each(exec, "noise", size,
           [=, to = vector.data()] PLINTHOS_DEVICE(Size k) { to[k] = noise(first + k + 1); });
  return vector;
}

void interleave(const Exec& exec, const Batch& from, Array<double>& to) {
  for_each(exec, "interleave", to.size(), [=, mixed = to.data()] PLINTHOS_DEVICE(Size k) {
    const double* column = column_of(from, k);
    mixed[k] = column != nullptr ? column[k / batch_columns] : 0;
  });
}

void separate(const Exec& exec, const Array<double>& from, const Batch& to) {
  for_each(exec, "separate", from.size(), [=, mixed = from.data()] PLINTHOS_DEVICE(Size k) {
    if (double* column = column_of(to, k)) column[k / batch_columns] = mixed[k];
  });
}

Norm::Norm(const Exec& exec, const Communicator& comm)
    : exec_(exec), comm_(comm), squares_(exec, 1) {}

double Norm::operator()(const double* x, Size size) {
  sum_squares(exec_, x, size, squares_.data());
  const std::vector<double> sums =
      comm_.reduce(download(exec_, squares_.data()->at, 3), Reduction::sum);
  const double below_huge = std::hypot(std::sqrt(sums[0]) / shift, std::sqrt(sums[1]));
  return std::hypot(below_huge, std::sqrt(sums[2]) * shift);
}

void require_finite(const Exec& exec, const Communicator& comm, const double* x, Size size,
                    ErrorObject object) {
  const std::vector<Size> sizes = comm.all_gather_sizes(size);
  const Size bad =
      find_first(exec, size, [=] PLINTHOS_DEVICE(Size k) { return !std::isfinite(x[k]); });
  if (bad >= 0) {
    const Size row = std::accumulate(sizes.begin(), sizes.begin() + comm.rank(), bad);
    throw InputError({object, row}, text(to_string(object), " has a NaN or an infinity in {row}"));
  }
  comm.checkpoint();
}

}  // namespace plinthos::PLINTHOS_BACKEND
