// Flexible conjugate gradients, arranged as Notay and Napov do: the product is with the
// preconditioned residual z, and that with the direction p follows from a recurrence. So a step
// makes two passes over its vectors, and two sums.
#include <algorithm>

#include "comm/sums.hpp"
#include "krylov/narrow_system.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// What rounding to floats leaves between the recurrence's residual and the true one, over ‖x̂‖.
constexpr double drift_share = 6e-8;
/// The residual is recomputed when it has come this near to the drift. A step gains up to a digit,
/// and a drift that is more than a small part of the residual would spoil the directions.
constexpr double replacing_margin = 30;
/// A drift this far below the target does not matter.
constexpr double harmless_margin = 4;

/// What item k of a vector adds to the sums of its column, for each of N products.
template <int K, int N>
PLINTHOS_INLINE Values<K * N> in_column_of(Size k, const Values<N>& products) {
  Values<K * N> sums;
  PLINTHOS_UNROLL
  for (int e = 0; e < K * N; ++e) sums.at[e] = e % K == k % K ? products.at[e / K] : 0;
  return sums;
}

/// For K interleaved columns of entries V.
template <class V, int K>
class Cg {
 public:
  static constexpr bool is_narrow = std::is_same_v<V, float>;
  static constexpr int dot_count = is_narrow ? 4 : 3;
  static constexpr int square_count = is_narrow ? 3 : 1;

  /// Each holds its numbers for all columns, one kind after the other.
  struct Scalars {
    Values<dot_count * K> dots;        ///< z·r, z·A·z and, with the old p, z·A·p and p·r
    Values<K> curvature;               ///< p·A·p
    Values<2 * K> steps;               ///< the old p's weight in the new, and the new p's in x
    Values<square_count * K> squares;  ///< of r's weighted norm and, for floats, of ‖r‖ and ‖x‖
    /// For floats, of the norms that a stretch starts from. They are summed with its first squares.
    Values<NarrowSystem::squares> start;
  };

  explicit Cg(Operators<V> system)
      : system_(std::move(system)),
        z_(system_.exec, is_narrow ? 0 : system_.size),
        w_(system_.exec, system_.size),
        p_(system_.exec, system_.size),
        q_(system_.exec, system_.size),
        scalars_(zeros<Scalars>(system_.exec, 1)) {}

  struct Step {
    bool is_first;
    bool is_x_zero;          ///< whatever it holds
    unsigned running = ~0U;  ///< a bit for each column that is to change
  };

  void step(V* r, V* x, Step kind) {
    const V* z = system_.preconditioner(r, z_.data());
    system_.matrix(z, w_.data());
    choose_steps(z, r, kind);
    descend(z, r, x, kind);
    last_ = fetch(system_.exec, scalars_.data());
    for (int c = 0; c < K && kind.is_first; ++c) is_positive_[c] = last_.curvature.at[c] > 0;
  }

  Values<NarrowSystem::squares>* start() { return &scalars_.data()->start; }
  const Scalars& last() const { return last_; }

  /// Tells the monitor of the last step, which left column c with a residual of this norm.
  std::optional<Status> judge(int c, Monitor& monitor, double norm, const double* r) const {
    const std::optional<Status> verdict =
        monitor.record(norm, r, std::sqrt(std::abs(last_.dots.at[c])));
    // Curvature of both signs means that the matrix is not definite.
    const double curvature = last_.curvature.at[c];
    if (!verdict && (curvature == 0 || is_positive_[c] != (curvature > 0)))
      return Status::breakdown;
    return verdict;
  }

  /// The old p is orthogonal to r, unless r has just been replaced.
  void choose_steps(const V* z, const V* r, Step kind) {
    Scalars* s = scalars_.data();
    const bool is_first = kind.is_first;
    const bool is_replaced = is_narrow && kind.is_x_zero && !is_first;
    sum_over_ranks(
        system_.exec, system_.comm, "CG dots", system_.size, &s->dots,
        [=, w = w_.data(), p = p_.data(), q = q_.data()] PLINTHOS_DEVICE(Size k) {
          const V items[] = {z[k], r[k], w[k], is_first ? 0 : q[k], is_replaced ? p[k] : 0};
          const double own = items[0];
          Values<dot_count> dots{{own * items[1], own * items[2], own * items[3]}};
          if (is_narrow) dots.at[dot_count - 1] = double{items[4]} * items[1];
          return in_column_of<K>(k, dots);
        });
    for_each(system_.exec, "CG steps", K, [=] PLINTHOS_DEVICE(int c) {
      const double overlap = s->dots.at[2 * K + c];
      const double beta = is_first ? 0 : -ratio(overlap, s->curvature.at[c]);
      s->curvature.at[c] = s->dots.at[K + c] + beta * overlap;
      s->steps.at[c] = beta;
      const double slope = s->dots.at[c] + (is_narrow ? beta * s->dots.at[dot_count - 1] : 0);
      s->steps.at[K + c] = ratio(slope, s->curvature.at[c]);
    });
  }

  /// p = z + β·p and q = A·p, and then x += α·p and r −= α·q
  void descend(const V* z, V* r, V* x, Step kind) {
    Scalars* s = scalars_.data();
    reduce<Sum>(system_.exec, "descend", system_.size, &s->squares,
                [=, w = w_.data(), p = p_.data(), q = q_.data(),
                 weight = system_.weights] PLINTHOS_DEVICE(Size k) {
                  Values<square_count> squares{};
                  if (K > 1 && !kind.is_first && (kind.running >> k % K & 1U) == 0)
                    return in_column_of<K>(k, squares);
                  const auto beta = static_cast<V>(s->steps.at[k % K]);
                  const auto alpha = static_cast<V>(s->steps.at[K + k % K]);
                  const V new_p = z[k] + (kind.is_first ? 0 : beta * p[k]);
                  const V new_q = w[k] + (kind.is_first ? 0 : beta * q[k]);
                  const V new_x = (kind.is_x_zero ? 0 : x[k]) + alpha * new_p;
                  const V new_r = r[k] - alpha * new_q;
                  squares.at[0] = (is_narrow ? weight[k] : 1) * square<double>(new_r);
                  for (int e = 1; e < square_count; ++e)
                    squares.at[e] = square<double>(e == 1 ? new_r : new_x);
                  p[k] = new_p;
                  q[k] = new_q;
                  x[k] = new_x;
                  r[k] = new_r;
                  return in_column_of<K>(k, squares);
                });
    const int count = square_count * K + (is_narrow && kind.is_x_zero ? NarrowSystem::squares : 0);
    if (system_.comm.size() > 1) sum_in_place(system_.exec, system_.comm, s->squares.at, count);
  }

 private:
  Operators<V> system_;
  Array<V> z_;
  Array<V> w_;  ///< A·z
  Array<V> p_;
  Array<V> q_;
  Array<Scalars> scalars_;
  Scalars last_{};
  std::array<bool, K> is_positive_{};
};

/// Returns the last column's verdict. A column stays as it is from its own verdict on.
template <int K>
std::optional<Status> run_columns(Cg<double, K>& cg, double* r, double* x,
                                  const std::array<Monitor*, std::size_t{K}>& monitors,
                                  bool adds_to_x = false) {
  unsigned running = 0;
  for (int c = 0; c < K; ++c) running |= unsigned{monitors[c] != nullptr} << c;
  std::optional<Status> verdict;
  for (bool is_first = true; running != 0; is_first = false) {
    cg.step(r, x, {is_first, is_first && !adds_to_x, running});
    for (int c = 0; c < K; ++c) {
      if ((running >> c & 1U) == 0) continue;
      verdict = cg.judge(c, *monitors[c], std::sqrt(cg.last().squares.at[c]), r);
      if (verdict) running &= ~(1U << c);
    }
  }
  return verdict;
}

class WideCg : public Iteration {
 public:
  explicit WideCg(const LinearSystem& system) : cg_(system.operators(system.matrix)) {}
  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    return run_columns(cg_, r, x, {&monitor});
  }

 private:
  Cg<double, 1> cg_;
};

/// Tells whether CG goes as it does under a preconditioner that leaves no eigenvalue far below the
/// rest. If not, it relies on its directions staying conjugate for long, which floats cannot give.
class Pace {
 public:
  /// Takes √(r·M·r) before each step.
  bool is_kept(double error, bool was_replaced) {
    if (++steps_ == 1) first_ = error;
    const bool is_slow = steps_ >= first_judged_step && steps_ <= last_judged_step &&
                         error > first_ * std::pow(slowest_rate, steps_ - 1);
    const bool has_jumped = was_replaced && error > largest_jump * last_;
    last_ = error;
    return !is_slow && !has_jumped;
  }

 private:
  /// At this rate eight digits take 80 steps. Slower solves took up to twice as many in floats.
  static constexpr double slowest_rate = 0.8;
  /// The first steps tell too little, and after the last a new start would lose too much.
  static constexpr int first_judged_step = 3;
  static constexpr int last_judged_step = 12;
  /// A true residual with this much more energy shows a drift in very soft modes, as of a plate.
  static constexpr double largest_jump = 2;

  int steps_ = 0;
  double first_ = 0;
  double last_ = 0;
};

/// With residual replacement, after van der Vorst and Ye: now and then x̂ moves into x and the
/// residual is recomputed, but the direction stays. Where floats lose the pace, doubles take over.
class NarrowCg : public Iteration {
 public:
  NarrowCg(const LinearSystem& wide, NarrowProblem problem)
      : wide_(wide),
        system_(wide.exec, std::move(problem)),
        cg_(system_.operators()),
        x_(wide.exec, system_.operators().size),
        r_(wide.exec, x_.size()) {}

  std::optional<Status> run(double* r, double* x, Monitor& monitor) override {
    if (wide_cg_) return run_columns(*wide_cg_, r, x, {&monitor});
    std::optional<Status> verdict;
    const auto solve = [&](const double* b, double* y) { verdict = iterate(b, y, monitor); };
    system_.around(std::cref(solve), r, x);
    return verdict ? verdict : go_on_in_doubles(r, x, monitor);
  }

 private:
  struct Stretch {
    std::optional<Status> verdict;
    bool keeps_pace = true;
  };

  /// Gives no verdict if it has lost the pace.
  std::optional<Status> iterate(const double* b, double* x, Monitor& monitor) {
    Pace pace;
    for (bool is_first = true;; is_first = false) {
      const Stretch stretch = run_stretch(is_first ? b : r_.data(), is_first, pace, monitor);
      system_.widen(x_.data(), x, !is_first);
      if (stretch.verdict || !stretch.keeps_pace) return stretch.verdict;
      system_.recompute(b, x, r_.data());
    }
  }

  /// From the true residual r, for as long as floats can show it.
  Stretch run_stretch(const double* r, bool is_first, Pace& pace, Monitor& monitor) {
    const Operators<float>& operators = system_.operators();
    system_.narrow(r, operators.input, cg_.start());
    double correction = 1;  // the weights of blocks give the Euclidean norm only roughly
    for (bool is_x_zero = true;; is_x_zero = false) {
      cg_.step(operators.input, x_.data(), {is_first && is_x_zero, is_x_zero});
      if (is_x_zero) {
        const auto& start = cg_.last().start;
        correction = ratio(start.at[NarrowSystem::euclidean], start.at[NarrowSystem::weighted]);
      }
      const auto& [weighted, residual, solution] = cg_.last().squares.at;
      if (const auto verdict = cg_.judge(0, monitor, std::sqrt(correction * weighted), nullptr))
        return {verdict};
      if (!pace.is_kept(std::sqrt(std::abs(cg_.last().dots.at[0])), is_x_zero && !is_first))
        return {{}, false};
      const double margin = std::sqrt(ratio(residual, solution)) / drift_share;
      if (margin < replacing_margin && margin < harmless_margin * monitor.distance()) return {};
    }
  }

  std::optional<Status> go_on_in_doubles(double* r, double* x, Monitor& monitor) {
    system_.prepare_doubles();
    Array<double> image(wide_.exec, wide_.size);
    wide_cg_.emplace(wide_.operators(wide_.matrix));
    wide_.comm.checkpoint();
    wide_.matrix(x, image.data());
    combine(wide_.exec, wide_.size, r, 1, r, -1, image.data());
    return run_columns(*wide_cg_, r, x, {&monitor}, true);
  }

  LinearSystem wide_;
  NarrowSystem system_;
  Cg<float, 1> cg_;
  Array<float> x_;
  Array<double> r_;
  std::optional<Cg<double, 1>> wide_cg_;
};

}  // namespace

std::unique_ptr<Iteration> make_cg(const LinearSystem& system) {
  return std::make_unique<WideCg>(system);
}

std::unique_ptr<Iteration> make_narrow_cg(const LinearSystem& system, NarrowProblem problem) {
  return std::make_unique<NarrowCg>(system, std::move(problem));
}

void run_batch_cg(const LinearSystem& system, double* r, double* x,
                  const std::array<Monitor*, batch_columns>& monitors) {
  Cg<double, batch_columns> cg(system.operators(system.matrix));
  system.comm.checkpoint();
  run_columns(cg, r, x, monitors);
}

}  // namespace plinthos::PLINTHOS_BACKEND
