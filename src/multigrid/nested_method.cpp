#include "multigrid/nested_method.hpp"

#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class NestedMethod : public Preconditioner {
 public:
  NestedMethod(const Builder& build, const Method& method, const SetupLevel& level,
               const PackedMatrix& A, bool has_double_vectors)
      : exec_(build.exec),
        A_(A),
        problem_(level.problem),
        inner_(build(method, *problem_)),
        left_inverse_(copy_of(exec_, level.scaling.left_inverse)),
        right_inverse_(copy_of(exec_, level.scaling.right_inverse)),
        r_(exec_, problem_->A.scalar_rows()),
        z_(exec_, r_.size()),
        step_(exec_, r_.size(), has_double_vectors) {
    traits_ = inner_->traits();
    traits_.takes_batches = false;
    traits_.multiplies = false;
  }

  void improve(ConstVector b, Iterate& iterate) override {
    apply_blocks(exec_, left_inverse_, A_.height, 1, iterate.residual(exec_, A_, b), r_.data());
    inner_->solve(r_.data(), z_.data());
    apply_blocks(exec_, right_inverse_, A_.height, 1, z_.data(), step_.view());
    combine(exec_, step_.size(), iterate.x, 1, step_.view(), 1, iterate.so_far());
    iterate.is_zero = false;
  }

 private:
  const Exec& exec_;
  const PackedMatrix& A_;
  std::shared_ptr<const Problem> problem_;
  std::unique_ptr<Preconditioner> inner_;
  Array<double> left_inverse_;
  Array<double> right_inverse_;
  Array<double> r_;
  Array<double> z_;
  WorkVector step_;
};

}  // namespace

std::unique_ptr<Preconditioner> nest_method(const Builder& build, const Method& method,
                                            const SetupLevel& level, const PackedMatrix& A,
                                            bool has_double_vectors) {
  return std::make_unique<NestedMethod>(build, method, level, A, has_double_vectors);
}

}  // namespace plinthos::PLINTHOS_BACKEND
