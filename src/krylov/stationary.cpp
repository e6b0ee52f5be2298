#include "comm/sums.hpp"
#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class Stationary : public Iteration {
 public:
  explicit Stationary(const LinearSystem& system)
      : system_(system),
        z_(system.exec, system.size),
        q_(system.exec, system.size),
        rr_(system.exec, 1) {}

  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    for (bool is_first = true;; is_first = false) {
      system_.preconditioner(r, z_.data());
      system_.matrix(z_.data(), q_.data());
      correct(r, x, is_first);
      const double residual = std::sqrt(fetch(system_.exec, rr_.data()).at[0]);
      if (const auto verdict = monitor.record(residual, r)) return verdict;
    }
  }

  /// x += z and r −= A·z
  void correct(double* r, double* x, bool is_first) {
    sum_over_ranks(system_.exec, system_.comm, "correct", system_.size, rr_.data(),
                   [=, z = z_.data(), q = q_.data()] PLINTHOS_DEVICE(Size k) {
                     x[k] = (is_first ? 0 : x[k]) + z[k];
                     r[k] -= q[k];
                     return Values<1>{{square(r[k])}};
                   });
  }

 private:
  LinearSystem system_;
  Array<double> z_;
  Array<double> q_;
  Array<Values<1>> rr_;
};

}  // namespace

std::unique_ptr<Iteration> make_stationary(const LinearSystem& system) {
  return std::make_unique<Stationary>(system);
}

}  // namespace plinthos::PLINTHOS_BACKEND
