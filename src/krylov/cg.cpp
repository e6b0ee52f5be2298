#include <algorithm>

#include "comm/sums.hpp"
#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// For each of K interleaved columns.
template <int K>
struct Scalars {
  Values<K> zq;         ///< the new z with the old q = A·p
  Values<2 * K> pq_pr;  ///< p·q, and then p·r
  Values<K> rr;
};

/// What item k of a vector adds to the sums of its column, for each of N products.
template <int K, int N>
PLINTHOS_INLINE Values<K * N> in_column_of(Size k, const Values<N>& products) {
  Values<K * N> sums;
  PLINTHOS_UNROLL
  for (int e = 0; e < K * N; ++e) sums.at[e] = e % K == k % K ? products.at[e / K] : 0;
  return sums;
}

template <int K>
class Cg {
 public:
  explicit Cg(const LinearSystem& system)
      : system_(system),
        z_(system.exec, system.size),
        p_(system.exec, system.size),
        q_(system.exec, system.size),
        scalars_(zeros<Scalars<K>>(system.exec, 1)) {}

  /// Returns the last column's verdict. A column stays as it is from its own verdict on.
  std::optional<Status> run(double* r, double* x, const std::array<Monitor*, K>& monitors) {
    unsigned running = 0;
    for (int c = 0; c < K; ++c) running |= unsigned{monitors[c] != nullptr} << c;
    std::optional<Status> verdict;
    std::array<bool, K> is_positive{};
    for (bool is_first = true; running != 0; is_first = false) {
      system_.preconditioner(r, is_first ? p_.data() : z_.data());
      if (!is_first) conjugate();
      system_.matrix(p_.data(), q_.data());
      descend(r, x, is_first, running);
      const Scalars<K> scalars = fetch(system_.exec, scalars_.data());
      for (int c = 0; c < K; ++c) {
        if ((running >> c & 1U) == 0) continue;
        const double preconditioned_norm = std::sqrt(std::abs(scalars.pq_pr.at[K + c]));
        verdict = monitors[c]->record(std::sqrt(scalars.rr.at[c]), r, preconditioned_norm);
        // Curvature of both signs means that the matrix is not definite.
        const double curvature = scalars.pq_pr.at[c];
        if (is_first) is_positive[c] = curvature > 0;
        if (!verdict && (curvature == 0 || is_positive[c] != (curvature > 0)))
          verdict = Status::breakdown;
        if (verdict) running &= ~(1U << c);
      }
    }
    return verdict;
  }

  /// p = z − (z·q / p·q)·p
  void conjugate() {
    const Exec& exec = system_.exec;
    Scalars<K>* s = scalars_.data();
    const double* z = z_.data();
    sum_over_ranks(exec, system_.comm, "z.q", system_.size, &s->zq,
                   [=, q = q_.data()] PLINTHOS_DEVICE(Size k) {
                     return in_column_of<K>(k, Values<1>{{z[k] * q[k]}});
                   });
    for_each(exec, "new direction", system_.size, [=, p = p_.data()] PLINTHOS_DEVICE(Size k) {
      p[k] = z[k] - ratio(s->zq.at[k % K], s->pq_pr.at[k % K]) * p[k];
    });
  }

  /// x += α·p and r −= α·q, with α = p·r / p·q
  void descend(double* r, double* x, bool is_first, unsigned running) {
    const Exec& exec = system_.exec;
    Scalars<K>* s = scalars_.data();
    const double* p = p_.data();
    const double* q = q_.data();
    sum_over_ranks(exec, system_.comm, "p.q", system_.size, &s->pq_pr, [=] PLINTHOS_DEVICE(Size k) {
      return in_column_of<K>(k, Values<2>{{p[k] * q[k], p[k] * r[k]}});
    });
    sum_over_ranks(exec, system_.comm, "descend", system_.size, &s->rr,
                   [=] PLINTHOS_DEVICE(Size k) {
                     if (K > 1 && (running >> k % K & 1U) == 0) return Values<K>{};
                     const double alpha = ratio(s->pq_pr.at[K + k % K], s->pq_pr.at[k % K]);
                     const double new_x = (is_first ? 0 : x[k]) + alpha * p[k];
                     const double new_r = r[k] - alpha * q[k];
                     x[k] = new_x;
                     r[k] = new_r;
                     return in_column_of<K>(k, Values<1>{{square(new_r)}});
                   });
  }

 private:
  LinearSystem system_;
  Array<double> z_;
  Array<double> p_;
  Array<double> q_;
  Array<Scalars<K>> scalars_;
};

class SingleCg : public Iteration {
 public:
  explicit SingleCg(const LinearSystem& system) : cg_(system) {}
  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    return cg_.run(r, x, {&monitor});
  }

 private:
  Cg<1> cg_;
};

}  // namespace

std::unique_ptr<Iteration> make_cg(const LinearSystem& system) {
  return std::make_unique<SingleCg>(system);
}

void run_batch_cg(const LinearSystem& system, double* r, double* x,
                  const std::array<Monitor*, batch_columns>& monitors) {
  Cg<batch_columns> cg(system);
  system.comm.checkpoint();
  cg.run(r, x, monitors);
}

}  // namespace plinthos::PLINTHOS_BACKEND
