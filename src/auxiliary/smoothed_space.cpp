#include "auxiliary/smoothed_space.hpp"

#include "comm/sums.hpp"
#include "smoothers/relaxation.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

double gain_for(const Exec& exec, const Communicator& comm, const Array<double>& left) {
  const double largest =
      reduce_over_ranks<Largest, 1>(
          exec, comm, "largest factor", left.size(),
          [factor = left.data()] PLINTHOS_DEVICE(Size i) { return Values<1>{{fabs(factor[i])}}; })
          .at[0];
  return largest > 0 ? 1 / largest : 1;
}

}  // namespace

SmoothedSpace::SmoothedSpace(const Exec& exec, const AuxiliarySpace& method, Storage storage,
                             const Problem& problem, const NodalSpaces& spaces, int dimension,
                             int stride)
    : exec_(exec),
      dimension_(dimension),
      scaling_(scaling_for(exec, method.smoother, problem)),
      gain_(gain_for(exec, problem.A.comm(), scaling_.left)),
      A_(pack(exec, problem.A, storage, {&scaling_.left, &scaling_.right})) {
  const bool is_double = method.has_double_vectors || storage == Storage::fp64;
  smoother_ = make_relaxation(exec, method.smoother, {problem, scaling_, A_, is_double});
  fields_.emplace(exec, spaces.Q, ComponentRange{0, dimension},
                  VectorScaling{&scaling_.left_inverse, &scaling_.right_inverse, gain_}, is_double,
                  stride);
  if (spaces.AQ) {
    const ComponentRange gradients{dimension, spaces.Q.matrix.area() - dimension};
    gradients_.emplace(exec, spaces.Q, gradients, VectorScaling{}, /*is_double=*/true, stride);
    // The negative gain makes this one subtract.
    gradient_residuals_.emplace(exec, *spaces.AQ, gradients,
                                VectorScaling{&scaling_.right, &scaling_.left, -gain_}, is_double,
                                stride);
  }
  scaling_.left_inverse = {};
  scaling_.right_inverse = {};
  for (WorkVector* vector : {&b_, &x_, &spare_})
    *vector = WorkVector(exec, problem.A.rows, is_double);
}

void SmoothedSpace::smooth_and_restrict(const double* r, NodalVector rhs) {
  const Phase phase(exec_, "smoothed space");
  apply_blocks(exec_, scaling_.left, 1, gain_, r, b_.view());
  iterate_ = {x_.view(), spare_.view()};
  smoother_->improve(b_.view(), iterate_);
  if (iterate_.is_zero) combine(exec_, b_.size(), iterate_.x, 0, b_.view());  // no sweeps ran
  iterate_.is_zero = false;
  fields_->restrict_to(iterate_.residual(exec_, A_, b_.view()), rhs);
  if (!gradients_) return;
  gradients_->restrict_to(r, potentials_in(rhs));
  gradient_residuals_->add_to(iterate_.x, potentials_in(rhs));
}

void SmoothedSpace::correct_and_smooth(NodalVector solution, double* z) {
  const Phase phase(exec_, "smoothed space");
  fields_->add_from(solution, iterate_.x);
  if (gradients_) gradient_residuals_->add_from(potentials_in(solution), b_.view());
  smoother_->improve(b_.view(), iterate_);
  apply_blocks(exec_, scaling_.right, 1, 1 / gain_, iterate_.x, z);
  if (gradients_) gradients_->add_from(potentials_in(solution), z);
}

}  // namespace plinthos::PLINTHOS_BACKEND
