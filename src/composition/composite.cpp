#include "composition/composite.hpp"

#include "composition/build.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class CompositePreconditioner : public Preconditioner {
 public:
  CompositePreconditioner(const Builder& build, Composite method, const Problem& problem)
      : build_(build),
        method_(std::move(method)),
        parts_(method_.parts.size()),
        residual_(build.exec, problem.A.scalar_rows()),
        step_(build.exec, problem.A.scalar_rows()) {
    set_up(problem, Reuse::none);
  }

  void improve(ConstVector b, Iterate& iterate) override {
    const auto* r = b.as<double>();
    auto* z = iterate.x.as<double>();
    const std::size_t last = parts_.size() - 1;
    const std::size_t steps = method_.how == Combination::symmetric ? 2 * last : last;
    parts_.front()->solve(r, z);
    for (std::size_t k = 1; k <= steps; ++k) {
      if (A_) apply(build_.exec, *A_, z, residual_.data(), {-1, 1, r});
      parts_[k <= last ? k : 2 * last - k]->solve(A_ ? residual_.data() : r, step_.data());
      combine(build_.exec, step_.size(), z, 1, z, 1, step_.data());
    }
  }

  bool update(const Problem& problem, Reuse reuse) override { return set_up(problem, reuse); }

 private:
  /// Returns whether any part kept anything.
  bool set_up(const Problem& problem, Reuse reuse) {
    bool has_kept = false;
    traits_ = {};
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      has_kept = update_or_build(build_, method_.parts[k], problem, reuse, parts_[k]) || has_kept;
      const Traits& part = parts_[k]->traits();
      // The part with the most levels stands for the whole.
      const bool leads = part.levels.size() > traits_.levels.size();
      const char* joint = k == 0 ? "" : " with ";
      traits_.name = leads ? part.name + joint + traits_.name : traits_.name + joint + part.name;
      if (leads) traits_.levels = part.levels;
      traits_.storage = smaller(traits_.storage, part.storage);
    }
    traits_.borrows_problem = true;
    A_.reset();
    if (method_.how != Combination::additive) A_ = pack(build_.exec, problem.A, Storage::fp64);
    return has_kept;
  }

  Builder build_;
  Composite method_;
  std::vector<std::unique_ptr<Preconditioner>> parts_;
  std::optional<PackedMatrix> A_;  ///< unless the parts are added
  Array<double> residual_;
  Array<double> step_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_composite(const Builder& build, const Composite& method,
                                               const Problem& problem) {
  return std::make_unique<CompositePreconditioner>(build, method, problem);
}

}  // namespace plinthos::PLINTHOS_BACKEND
