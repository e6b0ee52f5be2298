// Flexible GMRES.
//
// With a preconditioner's weights, the inner product is Σ weight_i·u_i·v_i, and the plain residual
// follows from a recurrence. That may rise over a cycle, so such a run restarts by itself until it
// has a verdict.
#include "krylov/arnoldi.hpp"
#include "krylov/narrow_system.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Below this share of its first residual, a basis of floats has lost its orthogonality.
constexpr double least_narrow_share = 1e-5;

struct Cycle {
  std::optional<Status> verdict;
  int steps = 0;  ///< that the solution may use

  /// Counts a step, of which record() tells the monitor.
  template <class Record>
  void count(const ArnoldiNews& news, const Record& record) {
    verdict = std::isfinite(news.squared.at[0]) ? record() : Status::breakdown;
    if (verdict == Status::breakdown) return;
    ++steps;
    if (!verdict && news.squared.at[0] == 0) verdict = Status::breakdown;
  }
};

Operators<double> weighted_operators(const LinearSystem& system, const double* weights) {
  Operators<double> operators = system.operators(system.image ? system.image : system.matrix);
  operators.weights = weights;
  return operators;
}

class WideGmres : public Iteration {
 public:
  WideGmres(const LinearSystem& system, int restart, std::optional<const double*> weights)
      : system_(weighted_operators(system, weights.value_or(nullptr))),
        is_weighted_(weights.has_value()),
        arnoldi_(system_, restart),
        residual_(system.exec, is_weighted_ ? system.size : 0) {}

  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    if (!is_weighted_) return plain_cycle(r, x, monitor);
    copy_items(system_.exec, residual_.data(), r, system_.size);
    for (bool adds = false;; adds = true) {
      if (const std::optional<Status> verdict = weighted_cycle(r, x, monitor, adds)) return verdict;
    }
  }

  /// x is free until the end, and holds the residual if the monitor reads it.
  std::optional<Status> plain_cycle(const double* r, double* x, Monitor& monitor) {
    Cycle cycle;
    for (int j = 0; !cycle.verdict && j < arnoldi_.restart(); ++j) {
      if (j > 0) arnoldi_.normalize_step(j - 1);
      arnoldi_.step(r, j);
      const ArnoldiNews news = fetch(system_.exec, arnoldi_.news());
      if (monitor.reads_residuals()) update_residual(r, j, x);
      cycle.count(news, [&] { return monitor.record(news.share.at[0], x); });
    }
    arnoldi_.form_solution(cycle.steps, nullptr, x, false);
    return cycle.verdict;
  }

  /// It makes the residual so far its `first` basis vector.
  std::optional<Status> weighted_cycle(double* first, double* x, Monitor& monitor, bool adds) {
    Values<1>* squared = &arnoldi_.news()->start_squared;
    const double* residual = residual_.data();
    sum_over_ranks(system_.exec, system_.comm, "weighted norm", system_.size, squared,
                   [=, weight = system_.weights] PLINTHOS_DEVICE(Size k) {
                     return Values<1>{{weight[k] * square(residual[k])}};
                   });
    arnoldi_.normalize(residual, squared->at, first);
    Cycle cycle;
    for (int j = 0; !cycle.verdict && j < arnoldi_.restart(); ++j) {
      arnoldi_.step(first, j);
      normalize_and_update_residual(j);
      const ArnoldiNews news = fetch(system_.exec, arnoldi_.news());
      cycle.count(news, [&] {
        return monitor.record(std::sqrt(news.plain_squared.at[0]), residual,
                              std::sqrt(news.start_squared.at[0]) * news.share.at[0]);
      });
    }
    arnoldi_.form_solution(cycle.steps, squared->at, x, adds);
    return cycle.verdict;
  }

  /// The residual after step j is s² times the one before, plus c·g·(vector j + 1), where (c, s) is
  /// the step's rotation and g the last entry of the rotated right-hand side.
  void update_residual(const double* r, int j, double* residual) {
    for_each(system_.exec, "update residual", system_.size,
             [=, small = arnoldi_.least_squares(), squared = &arnoldi_.news()->squared,
              w = arnoldi_.vector_of_step(j)] PLINTHOS_DEVICE(Size k) {
               const double weight =
                   ratio(small.cosines()[j] * small.rhs()[j + 1], sqrt(squared->at[0]));
               residual[k] = square(small.sines()[j]) * (j == 0 ? r : residual)[k] + weight * w[k];
             });
  }

  /// The same recurrence, in the units of the run's first residual, and with its Euclidean norm.
  void normalize_and_update_residual(int j) {
    ArnoldiNews* news = arnoldi_.news();
    sum_over_ranks(system_.exec, system_.comm, "update residual", system_.size,
                   &news->plain_squared,
                   [=, small = arnoldi_.least_squares(), residual = residual_.data(),
                    w = arnoldi_.vector_of_step(j)] PLINTHOS_DEVICE(Size k) {
                     const double gain =
                         sqrt(news->start_squared.at[0]) * small.cosines()[j] * small.rhs()[j + 1];
                     const double unit = w[k] * rsqrt_or_zero(news->squared.at[0]);
                     const double left = square(small.sines()[j]) * residual[k] + gain * unit;
                     w[k] = unit;
                     residual[k] = left;
                     return Values<1>{{square(left)}};
                   });
  }

 private:
  Operators<double> system_;
  bool is_weighted_;
  Arnoldi<double> arnoldi_;
  Array<double> residual_;
};

class NarrowGmres : public Iteration {
 public:
  NarrowGmres(const Exec& exec, NarrowProblem problem, int restart)
      : system_(exec, std::move(problem)),
        arnoldi_(system_.operators(), restart),
        first_(exec, system_.operators().size) {}

  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    std::optional<Status> verdict;
    const auto solve = [&](const double* b, double* y) { verdict = run_cycle(b, y, monitor); };
    system_.around(std::cref(solve), r, x);
    return verdict;
  }

 private:
  std::optional<Status> run_cycle(const double* b, double* x, Monitor& monitor) {
    const double* squared = system_.squared_norms()->at + NarrowSystem::weighted;
    float* first = first_.data();
    system_.narrow(b, first);
    arnoldi_.normalize(first, squared, first);
    Cycle cycle;
    for (int j = 0; !cycle.verdict && j < arnoldi_.restart(); ++j) {
      if (j > 0) arnoldi_.normalize_step(j - 1);
      arnoldi_.step(first, j);
      const ArnoldiNews news = fetch(system_.operators().exec, arnoldi_.news());
      cycle.count(news, [&] { return monitor.record(news.share.at[0], nullptr); });
      if (news.share.at[0] < least_narrow_share) break;
    }
    arnoldi_.form_solution(cycle.steps, squared, first, false);
    system_.widen(first, x, false);
    return cycle.verdict;
  }

  NarrowSystem system_;
  Arnoldi<float> arnoldi_;
  Array<float> first_;  ///< basis vector 0, and in the end the solution
};

}  // namespace

std::unique_ptr<Iteration> make_gmres(const LinearSystem& system, int restart) {
  return std::make_unique<WideGmres>(system, restart,
                                     system.weights ? system.weights() : std::nullopt);
}

std::unique_ptr<Iteration> make_narrow_gmres(const Exec& exec, NarrowProblem problem, int restart) {
  return std::make_unique<NarrowGmres>(exec, std::move(problem), restart);
}

}  // namespace plinthos::PLINTHOS_BACKEND
