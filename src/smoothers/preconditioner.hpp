// The one interface of preconditioners, smoothers and coarse solvers.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "coarsening/problem.hpp"
#include "method/method.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/level_summary.hpp"
#include "sparse/narrow_form.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// An approximate solution, and room for the next one.
struct Iterate {
  Vector x;
  Vector spare;
  bool is_zero = true;  ///< x is taken to be zero, whatever it holds
  int columns = 1;      ///< or batch_columns, interleaved

  /// The spare vector holds the next solution.
  void advance() {
    std::swap(x, spare);
    is_zero = false;
  }

  /// x as the term of a sum, which leaves out a null one.
  ConstVector so_far() const { return is_zero ? Vector() : x; }

  /// Collective: b − A·x, which is in the spare vector unless it is b itself.
  ConstVector residual(const Exec& exec, const PackedMatrix& A, ConstVector b) const {
    if (is_zero) return b;
    apply(exec, A, x, spare, {-1, 1, b}, columns);
    return spare;
  }
};

struct Traits {
  std::string name;
  Storage storage = Storage::fp64;   ///< the narrowest that it uses
  std::vector<LevelSummary> levels;  ///< empty for a smoother
  bool takes_batches = false;
  bool multiplies = false;       ///< see multiply_solution
  bool borrows_problem = false;  ///< if not, it can serve on when its problem has gone
};

/// An approximate inverse M of the matrix that it was built for. Every call is collective.
class Preconditioner {
 public:
  Preconditioner() = default;
  Preconditioner(const Preconditioner&) = delete;
  Preconditioner& operator=(const Preconditioner&) = delete;
  virtual ~Preconditioner() = default;

  /// x += M·(b − A·x), for the solve phase. One that was built for a level's ScaledSystem takes any
  /// iterate, and may advance it. One that was built for a Problem takes a zero iterate of doubles,
  /// and only writes its x.
  virtual void improve(ConstVector b, Iterate& iterate) = 0;

  /// z = M·r, if it was built for a Problem. z must not be r.
  void solve(const double* r, double* z, int columns = 1) {
    Iterate iterate{z, nullptr, true, columns};
    improve(r, iterate);
  }

  /// Takes a problem with new values on the old pattern, and keeps its aggregates or its transfers.
  /// Returns false if it cannot, and must then be built anew.
  virtual bool update(const Problem& /*problem*/, Reuse /*reuse*/) { return false; }

  /// Makes room for batches, if it takes them, or gives that room back.
  virtual void reserve_batches(bool /*is_needed*/) {}

  /// If its traits say so: w = A·z for the z of the last solve, at less than the cost of a product.
  virtual void multiply_solution(const double* /*z*/, double* /*w*/) {}

  /// With these, GMRES should minimise Σ weight_i·r_i², whatever it stops on.
  virtual std::optional<const double*> residual_weights() const { return {}; }

  /// If floats are accurate enough for a Krylov method on its problem.
  virtual std::optional<NarrowForm> narrow_form() { return {}; }

  const Traits& traits() const { return traits_; }

 protected:
  Traits traits_;
};

/// With this, a preconditioner builds the methods inside its own.
struct Builder {
  const Exec& exec;
  std::unique_ptr<Preconditioner> (*build)(const Exec&, const Method&, const Problem&);

  std::unique_ptr<Preconditioner> operator()(const Method& method, const Problem& problem) const {
    return build(exec, method, problem);
  }
};

/// A level as its smoother sees it: Â = left·A·right. A smoother borrows only Â.
struct ScaledSystem {
  const Problem& problem;
  const Scaling& scaling;
  const PackedMatrix& A;
  bool has_double_vectors;
};

/// Collective.
inline LevelSummary summarize(const Matrix& A) {
  const GlobalIndex values = A.comm().reduce(Size{A.entries()} * A.area(), Reduction::sum);
  return {A.global_unknowns(), values, A.height, A.partition.ranks_in_use()};
}

}  // namespace plinthos::PLINTHOS_BACKEND
