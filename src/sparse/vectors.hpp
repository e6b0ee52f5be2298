// Operations on this rank's part of a vector.
#pragma once

#include "comm/communicator.hpp"
#include "exec/array.hpp"
#include "exec/error.hpp"
#include "exec/math.hpp"
#include "sparse/vector_view.hpp"

namespace plinthos::PLINTHOS_BACKEND {

template <class T>
Array<T> copy_of(const Exec& exec, const Array<T>& items) {
  Array<T> copy(exec, items.size());
  copy_items(exec, copy.data(), items.data(), items.size());
  return copy;
}

/// y = a·u + b·v, or a·u where v is null. y may be u or v. All have entries of one type.
void combine(const Exec& exec, Size size, Vector y, double a, ConstVector u, double b = 0,
             ConstVector v = nullptr);

/// y_i = factor_i·x_i, and y_i = x_i / factor_i. y may be x.
void multiply_entries(const Exec& exec, const Array<double>& factors, const double* x, double* y);
void divide_entries(const Exec& exec, const Array<double>& factors, const double* x, double* y);

/// The entries from `first` on of one pseudo-random vector, which is the same for any partition.
Array<double> noise_vector(const Exec& exec, GlobalIndex first, Size size);

/// The columns of a batch, each a vector of its own. A null one is not in use, and reads as zero.
struct Batch {
  double* columns[batch_columns];
};

void interleave(const Exec& exec, const Batch& from, Array<double>& to);
void separate(const Exec& exec, const Array<double>& from, const Batch& to);

/// Euclidean norms that neither overflow nor underflow. Measuring is collective, and waits.
class Norm {
 public:
  Norm(const Exec& exec, const Communicator& comm);
  double operator()(const double* x, Size size);

 private:
  const Exec& exec_;
  const Communicator& comm_;
  Array<Values<3>> squares_;
};

/// Collective: throws an InputError that names the vector and the row of a NaN or an infinity.
void require_finite(const Exec& exec, const Communicator& comm, const double* x, Size size,
                    ErrorObject object);

}  // namespace plinthos::PLINTHOS_BACKEND
