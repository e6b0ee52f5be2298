#include "comm/sums.hpp"
#include "krylov/method.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

struct Scalars {
  Values<1> zq;     ///< the new z with the old q = A·p
  Values<2> pq_pr;  ///< p·q and p·r
  Values<1> rr;
};

class Cg : public Method {
 public:
  explicit Cg(const LinearSystem& system)
      : system_(system),
        z_(system.exec, system.size),
        p_(system.exec, system.size),
        q_(system.exec, system.size),
        scalars_(system.exec, 1) {}

  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    for (bool is_first = true;; is_first = false) {
      if (is_first) {
        system_.preconditioner(r, p_.data());
      } else {
        system_.preconditioner(r, z_.data());
        conjugate();
      }
      system_.matrix(p_.data(), q_.data());
      descend(r, x, is_first);
      const Scalars scalars = fetch(system_.exec, scalars_.data());
      // Curvature of both signs means that the matrix is not definite.
      const double curvature = scalars.pq_pr.at[0];
      if (is_first) is_positive_ = curvature > 0;
      const double preconditioned_norm = std::sqrt(std::abs(scalars.pq_pr.at[1]));
      if (const auto verdict = monitor.record(std::sqrt(scalars.rr.at[0]), r, preconditioned_norm))
        return verdict;
      if (curvature == 0 || is_positive_ != (curvature > 0)) return Status::breakdown;
    }
  }

  /// p = z − (z·q / p·q)·p
  void conjugate() {
    const Exec& exec = system_.exec;
    Scalars* s = scalars_.data();
    const double* z = z_.data();
    sum_over_ranks(exec, system_.comm, "z.q", system_.size, &s->zq,
                   [=, q = q_.data()] PLINTHOS_DEVICE(Size k) { return Values<1>{{z[k] * q[k]}}; });
    for_each(exec, "new direction", system_.size, [=, p = p_.data()] PLINTHOS_DEVICE(Size k) {
      p[k] = z[k] - s->zq.at[0] / s->pq_pr.at[0] * p[k];
    });
  }

  /// x += α·p and r −= α·q, with α = p·r / p·q
  void descend(double* r, double* x, bool is_first) {
    const Exec& exec = system_.exec;
    Scalars* s = scalars_.data();
    const double* p = p_.data();
    const double* q = q_.data();
    sum_over_ranks(exec, system_.comm, "p.q", system_.size, &s->pq_pr, [=] PLINTHOS_DEVICE(Size k) {
      return Values<2>{{p[k] * q[k], p[k] * r[k]}};
    });
    sum_over_ranks(exec, system_.comm, "descend", system_.size, &s->rr,
                   [=] PLINTHOS_DEVICE(Size k) {
                     const double alpha = ratio(s->pq_pr.at[1], s->pq_pr.at[0]);
                     const double new_x = (is_first ? 0 : x[k]) + alpha * p[k];
                     const double new_r = r[k] - alpha * q[k];
                     x[k] = new_x;
                     r[k] = new_r;
                     return Values<1>{{square(new_r)}};
                   });
  }

 private:
  LinearSystem system_;
  Array<double> z_;
  Array<double> p_;
  Array<double> q_;
  Array<Scalars> scalars_;
  bool is_positive_ = true;
};

}  // namespace

std::unique_ptr<Method> make_cg(const LinearSystem& system) {
  return std::make_unique<Cg>(system);
}

}  // namespace plinthos::PLINTHOS_BACKEND
