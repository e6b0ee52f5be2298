#include "smoothers/polynomial.hpp"

#include <cmath>

#include "method/properties.hpp"
#include "smoothers/spectral_radius.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

namespace {

/// The estimate of a spectral radius is from below. Chebyshev's polynomial bears what this leaves.
constexpr double spectral_margin = 1.1;

/// Up to this degree it is enough that large and small roots alternate.
constexpr int highest_alternating_degree = 16;

/// Leja's order: each root, which is a weight's reciprocal, is the one whose distances from those
/// before it have the largest product. No partial product then grows much, at any degree.
std::vector<double> in_leja_order(std::vector<double> weights) {
  std::vector<double> log_products(weights.size(), 0);
  for (std::size_t step = 1; step < weights.size(); ++step) {
    std::size_t best = step;
    for (std::size_t k = step; k < weights.size(); ++k) {
      log_products[k] += std::log(std::abs(1 / weights[k] - 1 / weights[step - 1]));
      if (log_products[k] > log_products[best]) best = k;
    }
    std::swap(weights[step], weights[best]);
    std::swap(log_products[step], log_products[best]);
  }
  return weights;
}

/// The weights that make the steps a Chebyshev polynomial on the upper part of [0, 1].
std::vector<double> chebyshev_weights(const Relaxation& method) {
  const int degree = method.sweeps;
  // A smoother's lower end is a fit to the one that minimises the V-cycle's bound.
  const double low = method.lower_end > 0 ? method.lower_end : 1 / (1 + 2 * std::pow(degree, 1.4));
  std::vector<double> weights;
  for (int step = 0; step < degree; ++step) {
    // Large and small roots alternate, so that no partial product amplifies rounding errors.
    const int k = step % 2 == 0 ? step / 2 : degree - 1 - step / 2;
    weights.push_back(2 / (1 + low + (1 - low) * std::cos(M_PI * (k + 0.5) / degree)));
  }
  return degree > highest_alternating_degree ? in_leja_order(weights) : weights;
}

class Polynomial : public Preconditioner {
 public:
  Polynomial(const Exec& exec, const Relaxation& method, const ScaledSystem& system)
      : exec_(exec),
        A_(system.A),
        size_(system.problem.A.scalar_rows()),
        weights_(method.type == RelaxationType::chebyshev ? chebyshev_weights(method)
                                                          : std::vector<double>(method.sweeps, 1)) {
    const double bound = method.diagonal == Diagonal::spectral
                             ? spectral_margin * larger(spectral_radius(exec, system), 1.0)
                             : 1;
    for (double& weight : weights_) weight *= method.damping / bound;
    traits_.name = name_of(method);
    traits_.takes_batches = true;
  }

  void improve(ConstVector b, Iterate& iterate) override {
    richardson(exec_, A_, size_, weights_, b, iterate);
  }

 private:
  const Exec& exec_;
  const PackedMatrix& A_;
  Size size_;
  std::vector<double> weights_;
};

}  // namespace

void richardson(const Exec& exec, const PackedMatrix& A, Size size,
                const std::vector<double>& weights, ConstVector b, Iterate& iterate) {
  for (std::size_t k = 0; k < weights.size(); ++k) {
    const double weight = weights[k];
    if (!iterate.is_zero) {
      apply(exec, A, iterate.x, iterate.spare, {-weight, 1, iterate.x, weight, b}, iterate.columns);
    } else if (k + 1 < weights.size()) {
      // From zero, two steps take one product.
      const double next = weights[++k];
      apply(exec, A, b, iterate.spare, {-weight * next, weight + next, b}, iterate.columns);
    } else {
      combine(exec, size * iterate.columns, iterate.spare, weight, b);
    }
    iterate.advance();
  }
}

std::unique_ptr<Preconditioner> make_polynomial(const Exec& exec, const Relaxation& method,
                                                const ScaledSystem& system) {
  return std::make_unique<Polynomial>(exec, method, system);
}

}  // namespace plinthos::PLINTHOS_BACKEND
