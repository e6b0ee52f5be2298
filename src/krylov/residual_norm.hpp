// The norms in which a residual is judged.
#pragma once

#include "krylov/options.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Measures vectors of one size. Measuring is collective, and waits.
class ResidualNorm {
 public:
  /// Throws an InputError unless the components divide the size.
  ResidualNorm(const Exec& exec, const Communicator& comm, Size size, const NormOptions& options);

  double euclidean(const double* x) { return euclidean_(x, size_); }
  /// The norms of x. Its Euclidean norm, given, keeps the sums in range, or is the whole answer.
  Norms operator()(const double* x, double euclidean_norm);
  Norms operator()(const double* x) { return (*this)(x, euclidean(x)); }
  /// Later norms are counted in these units.
  void set_units(Norms units) { units_ = std::move(units); }

  static constexpr int components_at_once = 8;

 private:
  const Exec& exec_;
  const Communicator& comm_;
  Size size_;
  NormOptions options_;
  Norms units_;
  Norm euclidean_;
  Array<Values<components_at_once>> parts_;
};

/// Collective: sets every entry of y to the mean of x.
void fill_with_mean(const Exec& exec, const Communicator& comm, Size size, const double* x,
                    double* y);

}  // namespace plinthos::PLINTHOS_BACKEND
