// Flexible GMRES with classical Gram–Schmidt, run twice in long cycles.
//
// With weights, the inner product is Σ weight_i·u_i·v_i, and the plain residual follows from a
// recurrence. That may rise over a cycle, so such a run restarts by itself until it has a verdict.
#include "comm/sums.hpp"
#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr int dots_at_once = 8;
/// The longest cycle for which one pass of Gram–Schmidt will do.
constexpr int short_cycle = 50;

PLINTHOS_INLINE double rsqrt_or_zero(const Values<1>& squared) {
  return ratio(1.0, sqrt(squared.at[0]));
}

/// The least-squares problem, kept triangular by Givens rotations.
struct LeastSquares {
  int restart;
  double* data;

  static Size values(int restart) { return Size{restart + 1} * (restart + 3); }
  constexpr double* column(int j) const { return data + Size{j} * (restart + 1); }
  constexpr double* cosines() const { return column(restart); }
  constexpr double* sines() const { return column(restart + 1); }
  constexpr double* rhs() const { return column(restart + 2); }

  /// Takes in column j, whose entry below the diagonal is given.
  PLINTHOS_INLINE void rotate(int j, double below) const {
    double* h = column(j);
    for (int i = 0; i < j; ++i) {
      const double upper = cosines()[i] * h[i] + sines()[i] * h[i + 1];
      h[i + 1] = cosines()[i] * h[i + 1] - sines()[i] * h[i];
      h[i] = upper;
    }
    const double length = hypot(h[j], below);
    cosines()[j] = ratio(h[j], length);
    sines()[j] = length == 0 ? 1 : below / length;
    h[j] = length;
    const double left = j == 0 ? 1 : rhs()[j];
    rhs()[j] = cosines()[j] * left;
    rhs()[j + 1] = -sines()[j] * left;
  }

  /// Leaves the first `count` coefficients in rhs().
  PLINTHOS_INLINE void solve(int count) const {
    for (int j = count - 1; j >= 0; --j) {
      rhs()[j] = ratio(rhs()[j], column(j)[j]);
      for (int i = 0; i < j; ++i) rhs()[i] -= column(j)[i] * rhs()[j];
    }
  }
};

struct Basis {
  const double* first;
  const double* others;
  Size size;

  constexpr const double* vector(int i) const { return i == 0 ? first : others + (i - 1) * size; }
};

/// The inner products of w with `count` basis vectors, at most N. It writes N numbers.
template <int N>
void project_onto(const LinearSystem& system, Basis basis, int first, int count,
                  const double* weight, const double* w, double* dots) {
  // A GPU's thread takes several rows, since combining the threads' N sums costs as much as a row.
  constexpr int rows = is_gpu ? 4 : 1;
  const Size stride = divide_up(basis.size, Size{rows});
  sum_over_ranks(system.exec, system.comm, "project", stride, reinterpret_cast<Values<N>*>(dots),
                 [=] PLINTHOS_DEVICE(Size t) {
                   Values<N> sums{};
                   PLINTHOS_UNROLL
                   for (int u = 0; u < rows; ++u) {
                     // Clamped indices, not branches, let all the loads be in flight together.
                     const Size k = smaller(t + u * stride, basis.size - 1);
                     const double weighted = weight != nullptr ? weight[k] * w[k] : w[k];
                     const double factor = t + u * stride < basis.size ? weighted : 0;
                     PLINTHOS_UNROLL
                     for (int d = 0; d < N; ++d)
                       sums.at[d] += factor * basis.vector(first + smaller(d, count - 1))[k];
                   }
                   return sums;
                 });
}

/// What the host reads after each step.
struct News {
  Values<1> squared;        ///< the norm of the new basis vector
  Values<1> share;          ///< of the cycle's first residual, what is left
  Values<1> start_squared;  ///< with weights: the norm of that first residual
  Values<1> plain_squared;  ///< with weights: the Euclidean norm of the residual
};

class Gmres : public Iteration {
 public:
  Gmres(const LinearSystem& system, int restart, std::optional<const double*> weights)
      : system_(system),
        restart_(restart),
        is_weighted_(weights.has_value()),
        weights_(weights.value_or(nullptr)),
        basis_(system.exec, system.size * restart),
        directions_(system.exec, system.size * restart),
        residual_(system.exec, is_weighted_ ? system.size : 0),
        small_(system.exec, LeastSquares::values(restart)),
        dots_(system.exec, divide_up(restart, dots_at_once) * Size{dots_at_once}),
        news_(zeros<News>(system.exec, 1)) {}

  /// Basis vector 0 is r; vector j + 1 and direction j are at j·size of their arrays.
  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    if (!is_weighted_) return cycle(r, x, monitor, false);
    copy_items(system_.exec, residual_.data(), r, system_.size);
    for (bool adds = false;; adds = true) {
      start_weighted(r);
      if (const std::optional<Status> verdict = cycle(r, x, monitor, adds)) return verdict;
    }
  }

  /// Without weights x is free until the end, and holds the residual if the monitor reads it.
  std::optional<Status> cycle(const double* r, double* x, Monitor& monitor, bool adds_to_x) {
    const Size size = system_.size;
    std::optional<Status> verdict;
    int count = 0;
    while (!verdict && count < restart_) {
      double* w = basis_.data() + count * size;
      double* z = directions_.data() + count * size;
      if (count > 0 && !is_weighted_) normalize(w - size);
      system_.preconditioner(count == 0 ? r : w - size, z);
      (system_.image ? system_.image : system_.matrix)(z, w);
      for (int pass = 0; pass < (restart_ > short_cycle ? 2 : 1); ++pass)
        orthogonalize(r, count, pass);
      if (is_weighted_) normalize_and_update_residual(count);
      const News news = fetch(system_.exec, news_.data());
      if (!is_weighted_ && monitor.reads_residuals()) update_residual(r, count, x);
      verdict = record(news, x, monitor);
      if (verdict == Status::breakdown) break;
      ++count;
      if (!verdict && news.squared.at[0] == 0) verdict = Status::breakdown;
    }
    form_solution(count, x, adds_to_x);
    return verdict;
  }

  std::optional<Status> record(const News& news, const double* x, Monitor& monitor) const {
    if (!std::isfinite(news.squared.at[0])) return Status::breakdown;
    if (!is_weighted_) return monitor.record(news.share.at[0], x);
    return monitor.record(std::sqrt(news.plain_squared.at[0]), residual_.data(),
                          std::sqrt(news.start_squared.at[0]) * news.share.at[0]);
  }

  /// Makes the residual so far basis vector 0.
  void start_weighted(double* first) {
    Values<1>* squared = &news_.data()->start_squared;
    const double* residual = residual_.data();
    sum_over_ranks(system_.exec, system_.comm, "weighted norm", system_.size, squared,
                   [=, weight = weights_] PLINTHOS_DEVICE(Size k) {
                     return Values<1>{{weight[k] * square(residual[k])}};
                   });
    for_each(system_.exec, "normalize", system_.size,
             [=] PLINTHOS_DEVICE(Size k) { first[k] = residual[k] * rsqrt_or_zero(*squared); });
  }

  void normalize(double* w) {
    for_each(
        system_.exec, "normalize", system_.size,
        [=, news = news_.data()] PLINTHOS_DEVICE(Size k) { w[k] *= rsqrt_or_zero(news->squared); });
  }

  /// Takes vectors 0 to j out of vector j + 1. news_ gets its squared norm, and the residual.
  void orthogonalize(const double* r, int j, int pass) {
    const Exec& exec = system_.exec;
    const Size size = system_.size;
    const double* basis = basis_.data();
    const double* weight = weights_;
    double* w = basis_.data() + j * size;
    for (int first = 0; first <= j; first += dots_at_once) {
      const int count = smaller(j + 1 - first, dots_at_once);
      const auto project = count <= 2   ? project_onto<2>
                           : count <= 4 ? project_onto<4>
                                        : project_onto<dots_at_once>;
      project(system_, {r, basis, size}, first, count, weight, w, dots_.data() + first);
    }
    const double* h = dots_.data();
    News* news = news_.data();
    sum_over_ranks(exec, system_.comm, "orthogonalize", size, &news->squared,
                   [=] PLINTHOS_DEVICE(Size k) {
                     double value = w[k] - h[0] * r[k];
                     walk(
                         Alone{}, 0, j, [=](int i) { return h[i + 1] * basis[i * size + k]; },
                         [&](int /*i*/, double term) { value -= term; });
                     w[k] = value;
                     return Values<1>{{(weight != nullptr ? weight[k] : 1) * square(value)}};
                   });
    const bool is_last_pass = pass > 0 || restart_ <= short_cycle;
    for_each(exec, "rotate", 1,
             [=, small = LeastSquares{restart_, small_.data()}] PLINTHOS_DEVICE(int) {
               for (int i = 0; i <= j; ++i)
                 small.column(j)[i] = (pass == 0 ? 0 : small.column(j)[i]) + h[i];
               if (!is_last_pass) return;
               small.rotate(j, sqrt(news->squared.at[0]));
               news->share.at[0] = fabs(small.rhs()[j + 1]);
             });
  }

  /// The residual after step j is s² times the one before, plus c·g·(vector j + 1), where (c, s) is
  /// the step's rotation and g the last entry of the rotated right-hand side.
  void update_residual(const double* r, int j, double* residual) {
    for_each(system_.exec, "update residual", system_.size,
             [=, small = LeastSquares{restart_, small_.data()}, squared = &news_.data()->squared,
              w = basis_.data() + j * system_.size] PLINTHOS_DEVICE(Size k) {
               const double weight =
                   ratio(small.cosines()[j] * small.rhs()[j + 1], sqrt(squared->at[0]));
               residual[k] = square(small.sines()[j]) * (j == 0 ? r : residual)[k] + weight * w[k];
             });
  }

  /// The same recurrence, in the units of the run's first residual, and with its Euclidean norm.
  void normalize_and_update_residual(int j) {
    News* news = news_.data();
    sum_over_ranks(system_.exec, system_.comm, "update residual", system_.size,
                   &news->plain_squared,
                   [=, small = LeastSquares{restart_, small_.data()}, residual = residual_.data(),
                    w = basis_.data() + j * system_.size] PLINTHOS_DEVICE(Size k) {
                     const double gain =
                         sqrt(news->start_squared.at[0]) * small.cosines()[j] * small.rhs()[j + 1];
                     const double unit = w[k] * rsqrt_or_zero(news->squared);
                     const double left = square(small.sines()[j]) * residual[k] + gain * unit;
                     w[k] = unit;
                     residual[k] = left;
                     return Values<1>{{square(left)}};
                   });
  }

  void form_solution(int count, double* x, bool adds) {
    const LeastSquares small{restart_, small_.data()};
    for_each(system_.exec, "back-substitute", 1, [=] PLINTHOS_DEVICE(int) { small.solve(count); });
    for_each(system_.exec, "form solution", system_.size,
             [=, size = system_.size, z = directions_.data(), is_weighted = is_weighted_,
              news = news_.data()] PLINTHOS_DEVICE(Size k) {
               double sum = 0;
               for (int j = 0; j < count; ++j) sum += small.rhs()[j] * z[j * size + k];
               if (is_weighted) sum *= sqrt(news->start_squared.at[0]);
               x[k] = adds ? x[k] + sum : sum;
             });
  }

 private:
  LinearSystem system_;
  int restart_;
  bool is_weighted_;
  const double* weights_;
  Array<double> basis_;
  Array<double> directions_;
  Array<double> residual_;
  Array<double> small_;
  Array<double> dots_;
  Array<News> news_;
};

}  // namespace

std::unique_ptr<Iteration> make_gmres(const LinearSystem& system, int restart) {
  return std::make_unique<Gmres>(system, restart, system.weights ? system.weights() : std::nullopt);
}

}  // namespace plinthos::PLINTHOS_BACKEND
