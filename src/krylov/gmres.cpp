// Flexible GMRES with classical Gram–Schmidt, run twice in long cycles.
#include "comm/sums.hpp"
#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr int dots_at_once = 8;
/// The longest cycle for which one pass of Gram–Schmidt will do.
constexpr int short_cycle = 50;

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

class Gmres : public Iteration {
 public:
  Gmres(const LinearSystem& system, int restart)
      : system_(system),
        restart_(restart),
        basis_(system.exec, system.size * restart),
        directions_(system.exec, system.size * restart),
        small_(system.exec, LeastSquares::values(restart)),
        dots_(system.exec, divide_up(restart, dots_at_once)),
        news_(system.exec, 2) {}

  /// Basis vector 0 is r; vector j + 1 and direction j are at j·size of their arrays. Until the end
  /// x is free, and holds the residual if the monitor reads it.
  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    const Size size = system_.size;
    std::optional<Status> verdict;
    int count = 0;
    while (!verdict && count < restart_) {
      double* w = basis_.data() + count * size;
      double* z = directions_.data() + count * size;
      if (count > 0) normalize(w - size);
      system_.preconditioner(count == 0 ? r : w - size, z);
      system_.matrix(z, w);
      for (int pass = 0; pass < (restart_ > short_cycle ? 2 : 1); ++pass)
        orthogonalize(r, count, pass);
      const auto news = fetch(system_.exec, reinterpret_cast<const Values<2>*>(news_.data()));
      if (monitor.reads_residuals()) update_residual(r, count, x);
      verdict = monitor.record(std::isfinite(news.at[0]) ? news.at[1] : news.at[0], x);
      if (verdict == Status::breakdown) break;
      ++count;
      if (!verdict && news.at[0] == 0) verdict = Status::breakdown;
    }
    form_solution(count, x);
    return verdict;
  }

  void normalize(double* w) {
    for_each(
        system_.exec, "normalize", system_.size,
        [=, squared = news_.data()] PLINTHOS_DEVICE(Size k) { w[k] *= 1 / sqrt(squared->at[0]); });
  }

  /// Takes vectors 0 to j out of vector j + 1. news_ gets its squared norm, and the residual.
  void orthogonalize(const double* r, int j, int pass) {
    const Exec& exec = system_.exec;
    const Size size = system_.size;
    const double* basis = basis_.data();
    double* w = basis_.data() + j * size;
    for (int first = 0; first <= j; first += dots_at_once) {
      sum_over_ranks(exec, system_.comm, "project", size, dots_.data() + first / dots_at_once,
                     [=] PLINTHOS_DEVICE(Size k) {
                       Values<dots_at_once> dots{};
                       PLINTHOS_UNROLL
                       for (int d = 0; d < dots_at_once; ++d) {
                         const int i = first + d;
                         if (i <= j)
                           dots.at[d] = w[k] * (i == 0 ? r[k] : basis[(i - 1) * size + k]);
                       }
                       return dots;
                     });
    }
    const auto* h = reinterpret_cast<const double*>(dots_.data());
    Values<1>* news = news_.data();
    sum_over_ranks(exec, system_.comm, "orthogonalize", size, news, [=] PLINTHOS_DEVICE(Size k) {
      double value = w[k] - h[0] * r[k];
      for (int i = 1; i <= j; ++i) value -= h[i] * basis[(i - 1) * size + k];
      w[k] = value;
      return Values<1>{{square(value)}};
    });
    const bool is_last_pass = pass > 0 || restart_ <= short_cycle;
    for_each(exec, "rotate", 1,
             [=, small = LeastSquares{restart_, small_.data()}] PLINTHOS_DEVICE(int) {
               for (int i = 0; i <= j; ++i)
                 small.column(j)[i] = (pass == 0 ? 0 : small.column(j)[i]) + h[i];
               if (!is_last_pass) return;
               small.rotate(j, sqrt(news[0].at[0]));
               news[1].at[0] = fabs(small.rhs()[j + 1]);
             });
  }

  /// The residual after step j is s² times the one before, plus c·g·(vector j + 1), where (c, s) is
  /// the step's rotation and g the last entry of the rotated right-hand side.
  void update_residual(const double* r, int j, double* residual) {
    for_each(system_.exec, "update residual", system_.size,
             [=, small = LeastSquares{restart_, small_.data()}, squared = news_.data(),
              w = basis_.data() + j * system_.size] PLINTHOS_DEVICE(Size k) {
               const double weight =
                   ratio(small.cosines()[j] * small.rhs()[j + 1], sqrt(squared->at[0]));
               residual[k] = square(small.sines()[j]) * (j == 0 ? r : residual)[k] + weight * w[k];
             });
  }

  void form_solution(int count, double* x) {
    const LeastSquares small{restart_, small_.data()};
    for_each(system_.exec, "back-substitute", 1, [=] PLINTHOS_DEVICE(int) { small.solve(count); });
    for_each(system_.exec, "form solution", system_.size,
             [=, size = system_.size, z = directions_.data()] PLINTHOS_DEVICE(Size k) {
               double sum = 0;
               for (int j = 0; j < count; ++j) sum += small.rhs()[j] * z[j * size + k];
               x[k] = sum;
             });
  }

 private:
  LinearSystem system_;
  int restart_;
  Array<double> basis_;
  Array<double> directions_;
  Array<double> small_;
  Array<Values<dots_at_once>> dots_;
  Array<Values<1>> news_;
};

}  // namespace

std::unique_ptr<Iteration> make_gmres(const LinearSystem& system, int restart) {
  return std::make_unique<Gmres>(system, restart);
}

}  // namespace plinthos::PLINTHOS_BACKEND
