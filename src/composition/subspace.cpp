#include "composition/subspace.hpp"

#include "coarsening/coarsener.hpp"
#include "composition/build.hpp"
#include "exec/error.hpp"
#include "smoothers/scaling.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class SubspacePreconditioner : public Preconditioner {
 public:
  SubspacePreconditioner(const Builder& build, Subspace method, const Problem& problem)
      : build_(build),
        method_(std::move(method)),
        coarsener_(make_coarsener(build.exec, method_.transfer)) {
    set_up(problem, Reuse::none);
  }

  void improve(ConstVector b, Iterate& iterate) override {
    apply(build_.exec, R_, b, r_.data());
    inner_->solve(r_.data(), z_.data());
    apply(build_.exec, P_, z_.data(), iterate.x);
  }

  bool update(const Problem& problem, Reuse reuse) override {
    if (!coarsener_->can_reuse()) return false;
    set_up(problem, reuse);
    return true;
  }

 private:
  void set_up(const Problem& problem, Reuse reuse) {
    const Exec& exec = build_.exec;
    const Phase phase(exec, "subspace");
    space_.reset();
    space_ = coarsener_->coarsen(problem, root_scaling(exec, problem.reference, problem.A.height),
                                 reuse);
    if (!space_) {
      throw InputError(
          "the transfer of a \"subspace\" in the Preconditioner's method finds no smaller space in "
          "this matrix");
    }
    P_ = pack(exec, space_->P, Storage::fp64);
    R_ = pack(exec, space_->R, Storage::fp64);
    r_ = Array<double>(exec, space_->R.scalar_rows());
    z_ = Array<double>(exec, r_.size());
    update_or_build(build_, *method_.inner, space_->coarse, reuse, inner_);
    traits_ = inner_->traits();
    traits_.levels.insert(traits_.levels.begin(), summarize(problem.A));
    traits_.takes_batches = false;
    traits_.multiplies = false;
    traits_.borrows_problem = true;
  }

  Builder build_;
  Subspace method_;
  std::unique_ptr<Coarsener> coarsener_;
  std::optional<Coarsened> space_;
  PackedMatrix P_;
  PackedMatrix R_;
  std::unique_ptr<Preconditioner> inner_;
  Array<double> r_;
  Array<double> z_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_subspace(const Builder& build, const Subspace& method,
                                              const Problem& problem) {
  return std::make_unique<SubspacePreconditioner>(build, method, problem);
}

}  // namespace plinthos::PLINTHOS_BACKEND
