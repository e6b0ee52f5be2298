#include "composition/build.hpp"

#include <limits>

#include "auxiliary/auxiliary_space.hpp"
#include "composition/composite.hpp"
#include "composition/field_split.hpp"
#include "composition/subspace.hpp"
#include "direct/direct_solver.hpp"
#include "method/properties.hpp"
#include "multigrid/multigrid.hpp"
#include "smoothers/schwarz.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class Unpreconditioned : public Preconditioner {
 public:
  Unpreconditioned(const Exec& exec, const Matrix& A) : exec_(exec), size_(A.scalar_rows()) {
    traits_.name = "no preconditioner";
    traits_.levels = {summarize(A)};
  }

  void improve(ConstVector b, Iterate& iterate) override { combine(exec_, size_, iterate.x, 1, b); }

 private:
  const Exec& exec_;
  Size size_;
};

/// Relaxations and the dense solver work on a scaled level, so alone they are a cycle of one level.
Multigrid on_one_level(const Relaxation& relaxation) {
  Multigrid method;
  Level& level = method.levels.emplace_back();
  level.smoother = Method{relaxation};
  level.sides = SmoothingSides::pre;
  method.max_levels = 1;
  method.has_double_vectors = true;
  return method;
}

Multigrid on_one_level(const Direct& direct) {
  Multigrid method = on_one_level(Relaxation{});
  method.coarsest = Method{direct};
  method.coarse_size = std::numeric_limits<int>::max();
  return method;
}

}  // namespace

std::unique_ptr<Preconditioner> build_preconditioner(const Exec& exec, const Method& method,
                                                     const Problem& problem) {
  const Builder build{exec, build_preconditioner};
  const Matrix& A = problem.A;
  return std::visit(
      Overloaded{
          [&](const Identity&) -> std::unique_ptr<Preconditioner> {
            return std::make_unique<Unpreconditioned>(exec, A);
          },
          [&](const Relaxation& m) { return make_multigrid(build, on_one_level(m), problem); },
          [&](const Patches&) { return make_schwarz(exec, A); },
          [&](const Direct& m) { return make_multigrid(build, on_one_level(m), problem); },
          [&](const SparseDirect& m) { return make_direct_solver(exec, m, A); },
          [&](const Multigrid& m) { return make_multigrid(build, m, problem); },
          [&](const Composite& m) { return make_composite(build, m, problem); },
          [&](const Subspace& m) { return make_subspace(build, m, problem); },
          [&](const AuxiliarySpace& m) { return make_auxiliary_space(build, m, problem); },
          [&](const FieldSplit& m) { return make_field_split(build, m, problem); }},
      method.kind);
}

bool update_or_build(const Builder& build, const Method& method, const Problem& problem,
                     Reuse reuse, std::unique_ptr<Preconditioner>& preconditioner) {
  if (preconditioner && reuse != Reuse::none && preconditioner->update(problem, reuse)) return true;
  preconditioner.reset();
  preconditioner = build(method, problem);
  return false;
}

}  // namespace plinthos::PLINTHOS_BACKEND
