#pragma once

#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A sum of products whose rounding errors are at least 2,000 times smaller than a double's.
class CarefulSum {
 public:
#ifdef PLINTHOS_FOR_CUDA
  PLINTHOS_INLINE void add(double a, double b) {
    const double product = __dmul_rn(a, b);  // which is never fused with the sum
    absorb(product, fma(a, b, -product));
  }

  PLINTHOS_INLINE double total(const Group& group) {
    for (int gap = group.size / 2; gap > 0; gap /= 2)
      absorb(group.from_lane(sum_, group.lane ^ gap), group.from_lane(error_, group.lane ^ gap));
    return sum_ + error_;
  }

 private:
  /// Knuth's two-sum finds what an addition has rounded away.
  PLINTHOS_INLINE void absorb(double term, double its_error) {
    const double sum = sum_ + term;
    const double taken = sum - sum_;
    error_ += (sum_ - (sum - taken)) + (term - taken) + its_error;
    sum_ = sum;
  }

  double sum_ = 0;
  double error_ = 0;
#else
  void add(double a, double b) {
    sum_ += static_cast<long double>(a) * b;
  }
  double total(const Group& /*group*/) const {
    return static_cast<double>(sum_);
  }

 private:
  long double sum_ = 0;
#endif
};

}  // namespace plinthos::PLINTHOS_BACKEND
