// One cycle of flexible GMRES: Arnoldi's process with classical Gram–Schmidt, run twice in long
// cycles, and the least-squares problem that it leaves.
#pragma once

#include "comm/sums.hpp"
#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {

PLINTHOS_INLINE double rsqrt_or_zero(double squared) {
  return ratio(1.0, sqrt(squared));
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

template <class V>
struct Basis {
  const V* first;
  const V* others;
  Size size;

  constexpr const V* vector(int i) const { return i == 0 ? first : others + (i - 1) * size; }
};

/// The inner products of w with `count` basis vectors, at most N. It writes N numbers.
template <int N, class V>
void project_onto(const Operators<V>& system, Basis<V> basis, int first, int count, const V* w,
                  double* dots) {
  // A GPU's thread takes several rows, since combining the threads' N sums costs as much as a row.
  constexpr int rows = is_gpu ? 4 : 1;
  const Size stride = divide_up(basis.size, Size{rows});
  sum_over_ranks(system.exec, system.comm, "project", stride, reinterpret_cast<Values<N>*>(dots),
                 [=, weight = system.weights] PLINTHOS_DEVICE(Size t) {
                   Values<N> sums{};
                   PLINTHOS_UNROLL
                   for (int u = 0; u < rows; ++u) {
                     // Clamped indices, not branches, let all the loads be in flight together.
                     const Size k = smaller(t + u * stride, basis.size - 1);
                     const double weighted = weight != nullptr ? double{weight[k]} * w[k] : w[k];
                     const double factor = t + u * stride < basis.size ? weighted : 0;
                     PLINTHOS_UNROLL
                     for (int d = 0; d < N; ++d)
                       sums.at[d] += factor * basis.vector(first + smaller(d, count - 1))[k];
                   }
                   return sums;
                 });
}

/// What the host reads after each step.
struct ArnoldiNews {
  Values<1> squared;        ///< the norm of the new basis vector
  Values<1> share;          ///< of the cycle's first residual, what is left
  Values<1> start_squared;  ///< these two are for a caller that follows the Euclidean norm too
  Values<1> plain_squared;
};

/// Basis vector 0 is the caller's. Vector j + 1 and direction j come from step j.
template <class V>
class Arnoldi {
 public:
  Arnoldi(Operators<V> system, int restart)
      : system_(std::move(system)),
        restart_(restart),
        basis_(system_.exec, system_.size * restart),
        directions_(system_.exec, system_.size * restart),
        small_(system_.exec, LeastSquares::values(restart)),
        dots_(system_.exec, divide_up(restart, dots_at_once) * Size{dots_at_once}),
        news_(zeros<ArnoldiNews>(system_.exec, 1)) {}

  int restart() const { return restart_; }
  ArnoldiNews* news() { return news_.data(); }
  LeastSquares least_squares() { return {restart_, small_.data()}; }
  V* vector_of_step(int j) { return basis_.data() + j * system_.size; }

  /// to = from / √squared, which is also the preconditioner's next input.
  void normalize(const V* from, const double* squared, V* to) {
    for_each(system_.exec, "normalize", system_.size,
             [=, input = system_.input] PLINTHOS_DEVICE(Size k) {
               const V unit = from[k] * static_cast<V>(rsqrt_or_zero(*squared));
               to[k] = unit;
               if (input != nullptr) input[k] = unit;
             });
  }

  void normalize_step(int j) {
    normalize(vector_of_step(j), news()->squared.at, vector_of_step(j));
  }

  /// Vector j must have been normalised. The new one is not.
  void step(const V* first, int j) {
    V* direction = directions_.data() + j * system_.size;
    const V* z = system_.preconditioner(j == 0 ? first : vector_of_step(j - 1), direction);
    if (z != direction) copy_items(system_.exec, direction, z, system_.size);
    system_.matrix(z, vector_of_step(j));
    const int passes = restart_ > short_cycle ? 2 : 1;
    for (int pass = 0; pass < passes; ++pass) {
      orthogonalize(first, j);
      take_column(j, pass == 0, pass + 1 == passes);
    }
  }

  /// Takes vectors 0 to j out of vector j + 1.
  void orthogonalize(const V* r, int j) {
    const Size size = system_.size;
    const V* basis = basis_.data();
    V* w = vector_of_step(j);
    for (int first = 0; first <= j; first += dots_at_once) {
      const int count = smaller(j + 1 - first, dots_at_once);
      const auto project = count <= 2   ? project_onto<2, V>
                           : count <= 4 ? project_onto<4, V>
                                        : project_onto<dots_at_once, V>;
      project(system_, {r, basis, size}, first, count, w, dots_.data() + first);
    }
    sum_over_ranks(system_.exec, system_.comm, "orthogonalize", size, &news()->squared,
                   [=, h = dots_.data(), weight = system_.weights] PLINTHOS_DEVICE(Size k) {
                     const double own_weight = weight != nullptr ? weight[k] : 1;
                     double value = w[k] - h[0] * r[k];
                     walk(
                         Alone{}, 0, j, [=](int i) { return h[i + 1] * basis[i * size + k]; },
                         [&](int /*i*/, double term) { value -= term; });
                     w[k] = static_cast<V>(value);
                     return Values<1>{{own_weight * square(value)}};
                   });
  }

  /// Adds the last inner products to column j of the least-squares problem.
  void take_column(int j, bool is_first_pass, bool is_last_pass) {
    for_each(system_.exec, "rotate", 1,
             [=, small = least_squares(), h = dots_.data(), to = news()] PLINTHOS_DEVICE(int) {
               for (int i = 0; i <= j; ++i)
                 small.column(j)[i] = (is_first_pass ? 0 : small.column(j)[i]) + h[i];
               if (!is_last_pass) return;
               small.rotate(j, sqrt(to->squared.at[0]));
               to->share.at[0] = fabs(small.rhs()[j + 1]);
             });
  }

  /// x = or += the best sum of the first `count` directions, times √*squared unless that is null.
  void form_solution(int count, const double* squared, V* x, bool adds) {
    const LeastSquares small = least_squares();
    for_each(system_.exec, "back-substitute", 1, [=] PLINTHOS_DEVICE(int) { small.solve(count); });
    for_each(system_.exec, "form solution", system_.size,
             [=, size = system_.size, z = directions_.data()] PLINTHOS_DEVICE(Size k) {
               double sum = 0;
               for (int j = 0; j < count; ++j) sum += small.rhs()[j] * z[j * size + k];
               if (squared != nullptr) sum *= sqrt(*squared);
               x[k] = static_cast<V>(adds ? x[k] + sum : sum);
             });
  }

 private:
  static constexpr int dots_at_once = 8;
  /// The longest cycle for which one pass of Gram–Schmidt will do.
  static constexpr int short_cycle = 50;

  Operators<V> system_;
  int restart_;
  Array<V> basis_;
  Array<V> directions_;
  Array<double> small_;
  Array<double> dots_;
  Array<ArnoldiNews> news_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
