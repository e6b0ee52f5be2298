// Jacobi and Chebyshev smoothing: Richardson steps x += ω·(b − Â·x) with a list of weights.
#pragma once

#include <vector>

#include "smoothers/smoother.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The weights that make the steps a Chebyshev polynomial on the upper part of [0, 1].
std::vector<double> chebyshev_weights(int degree);

/// Runs the steps on a vector of `size` scalars.
template <class V>
void richardson(const Exec& exec, const PackedMatrix& A, Size size,
                const std::vector<double>& weights, const V* b, Iterate<V>& iterate);

template <class V>
class PolynomialSmoother : public Smoother<V> {
 public:
  /// It borrows A.
  PolynomialSmoother(const PackedMatrix& A, Size size, std::vector<double> before,
                     std::vector<double> after)
      : A_(A), size_(size), before_(std::move(before)), after_(std::move(after)) {}

  void smooth(const Exec& exec, Side side, const V* b, Iterate<V>& iterate) override {
    richardson(exec, A_, size_, side == Side::before ? before_ : after_, b, iterate);
  }

 private:
  const PackedMatrix& A_;
  Size size_;
  std::vector<double> before_;
  std::vector<double> after_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
