#include "krylov/narrow_system.hpp"

#include "comm/sums.hpp"
#include "sparse/residual.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// One row of a block-diagonal matrix times x.
template <class V>
PLINTHOS_INLINE double row_times(const double* blocks, int size, Index row, const V* x) {
  if (size == 1) return blocks[row] * x[row];
  const V* node = x + (row - row % size);
  double sum = 0;
  for (int c = 0; c < size; ++c) sum += blocks[Size{row} * size + c] * node[c];
  return sum;
}

Operators<float> operators_of(const Exec& exec, const NarrowProblem& problem) {
  const NarrowForm& form = problem.form;
  Operators<float> operators{exec, problem.A.comm(), problem.A.scalar_rows(), {}, {}};
  operators.matrix = [&exec, &A = form.A](const float* x, float* y) {
    apply_accurately(exec, A, x, y);
  };
  operators.preconditioner = [cycle = form.cycle](const float* /*r*/, float* /*room*/) {
    return cycle();
  };
  operators.input = form.input;
  operators.weights = form.weights;
  return operators;
}

}  // namespace

NarrowSystem::NarrowSystem(const Exec& exec, NarrowProblem problem)
    : problem_(std::move(problem)),
      operators_(operators_of(exec, problem_)),
      squared_norms_(exec, 1) {}

void NarrowSystem::narrow(const double* r, float* to) {
  narrow(r, to, squared_norms_.data());
  if (operators_.comm.size() > 1)
    sum_in_place(operators_.exec, operators_.comm, squared_norms_.data()->at, squares);
}

void NarrowSystem::narrow(const double* r, float* to, Values<squares>* parts) const {
  reduce<Sum>(operators_.exec, "narrow", operators_.size, parts,
              [=, left = problem_.form.scaling.left.data(), size = problem_.A.height,
               gain = problem_.form.gain, weight = operators_.weights] PLINTHOS_DEVICE(Size k) {
                const double value = gain * row_times(left, size, static_cast<Index>(k), r);
                const Values<squares> sums{{weight[k] * square(value), square(r[k])}};
                to[k] = static_cast<float>(value);
                return sums;
              });
}

void NarrowSystem::widen(const float* from, double* x, bool adds) const {
  for_each(operators_.exec, "widen", static_cast<Index>(operators_.size),
           [=, right = problem_.form.scaling.right.data(), size = problem_.A.height,
            factor = 1 / problem_.form.gain] PLINTHOS_DEVICE(Index k) {
             x[k] = (adds ? x[k] : 0) + factor * row_times(right, size, k, from);
           });
}

void NarrowSystem::recompute(const double* b, const double* x, double* r) const {
  residual(operators_.exec, problem_.A, x, b, r);
}

}  // namespace plinthos::PLINTHOS_BACKEND
