#include "comm/sums.hpp"
#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

struct Scalars {
  Values<2> along;   ///< r̂·r and r̂·v, before the first half step
  Values<2> across;  ///< t·s and t·t
  Values<2> after;   ///< r̂·r and r·r

  constexpr double alpha() const { return ratio(along.at[0], along.at[1]); }
  constexpr double omega() const { return ratio(across.at[0], across.at[1]); }
};

class Bicgstab : public Iteration {
 public:
  explicit Bicgstab(const LinearSystem& system) : system_(system), scalars_(system.exec, 1) {
    for (Array<double>* vector : {&shadow_, &p_, &v_, &t_, &z_})
      *vector = Array<double>(system.exec, system.size);
  }

  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    const Exec& exec = system_.exec;
    copy_items(exec, shadow_.data(), r, system_.size);
    copy_items(exec, p_.data(), r, system_.size);
    set_zero(exec, x, system_.size);
    for (;;) {
      step_along(r, x);
      step_across(r, x);
      const Scalars s = fetch(exec, scalars_.data());
      const double residual = std::sqrt(s.after.at[1]);
      if (const auto verdict = monitor.record(residual, r)) return verdict;
      if (s.alpha() == 0) return Status::breakdown;
      // A restart mends a shadow residual that has become orthogonal to the true one.
      if (s.omega() == 0 || std::abs(s.after.at[0]) < 1e-14 * residual) return {};
      turn(r);
    }
  }

  void step_along(double* r, double* x) {
    Scalars* s = scalars_.data();
    const double* v = v_.data();
    system_.preconditioner(p_.data(), z_.data());
    system_.matrix(z_.data(), v_.data());
    sum_over_ranks(system_.exec, system_.comm, "shadow dots", system_.size, &s->along,
                   [=, shadow = shadow_.data()] PLINTHOS_DEVICE(Size k) {
                     return Values<2>{{shadow[k] * r[k], shadow[k] * v[k]}};
                   });
    for_each(system_.exec, "step along", system_.size, [=, z = z_.data()] PLINTHOS_DEVICE(Size k) {
      const double alpha = s->alpha();
      x[k] += alpha * z[k];
      r[k] -= alpha * v[k];
    });
  }

  void step_across(double* r, double* x) {
    Scalars* s = scalars_.data();
    const double* t = t_.data();
    system_.preconditioner(r, z_.data());
    system_.matrix(z_.data(), t_.data());
    sum_over_ranks(system_.exec, system_.comm, "stabilising dots", system_.size, &s->across,
                   [=] PLINTHOS_DEVICE(Size k) {
                     return Values<2>{{t[k] * r[k], t[k] * t[k]}};
                   });
    sum_over_ranks(system_.exec, system_.comm, "step across", system_.size, &s->after,
                   [=, z = z_.data(), shadow = shadow_.data()] PLINTHOS_DEVICE(Size k) {
                     const double omega = s->omega();
                     x[k] += omega * z[k];
                     r[k] -= omega * t[k];
                     return Values<2>{{shadow[k] * r[k], square(r[k])}};
                   });
  }

  void turn(const double* r) {
    for_each(system_.exec, "new direction", system_.size,
             [=, s = scalars_.data(), p = p_.data(), v = v_.data()] PLINTHOS_DEVICE(Size k) {
               const double omega = s->omega();
               p[k] = r[k] + s->after.at[0] / (s->along.at[1] * omega) * (p[k] - omega * v[k]);
             });
  }

 private:
  LinearSystem system_;
  Array<double> shadow_;
  Array<double> p_;
  Array<double> v_;
  Array<double> t_;
  Array<double> z_;
  Array<Scalars> scalars_;
};

}  // namespace

std::unique_ptr<Iteration> make_bicgstab(const LinearSystem& system) {
  return std::make_unique<Bicgstab>(system);
}

}  // namespace plinthos::PLINTHOS_BACKEND
