// -ksp_type plinthos: the whole solve, with Plinthos's choice of methods and its fallbacks.
#include <petsc/private/kspimpl.h>
#include <algorithm>

#include "petsc/arrays.hpp"
#include "petsc/options.hpp"
#include "petsc/preconditioner.hpp"
#include "petsc/stopping.hpp"

namespace plinthos::petsc {
namespace {

/// The outcome of the last solve in words, for KSPView.
std::string& outcome_of(KSP ksp) {
  return *static_cast<std::string*>(ksp->data);
}

PetscErrorCode read_own_options(PC pc) {
  PetscObjectOptionsBegin(object(pc));
  PetscCall(guard(pc, [&] { read_database(PetscOptionsObject, preconditioner_of(pc).settings); }));
  PetscOptionsEnd();
  return {};
}

/// This KSP brings its own preconditioner, in place of any other.
Preconditioner& own_preconditioner(KSP ksp) {
  PC pc = get<PC>(KSPGetPC, ksp);
  if (!is_a(pc, type_name)) {
    check(PCSetType(pc, type_name));
    check(read_own_options(pc));
  }
  return preconditioner_of(pc);
}

/// For an Amat whose entries the session does not have.
HostOperator product_by(KSP ksp, Mat Amat, Size size) {
  const Owned<Vec> in = own(get<Vec>(VecDuplicate, ksp->vec_sol));
  const Owned<Vec> out = own(get<Vec>(VecDuplicate, ksp->vec_rhs));
  return [=](const double* x, double* y) {
    std::copy_n(x, size, VecArray<double>(in.get(), Backend::host).data());
    check(KSP_MatMult(ksp, Amat, in.get(), out.get()));
    std::copy_n(VecArray<const double>(out.get(), Backend::host).data(), size, y);
  };
}

SolveReport iterate(KSP ksp, Session& session, const KrylovOptions& options) {
  Mat Amat = nullptr;
  Mat Pmat = get<Mat>(KSPGetOperators, ksp, &Amat);
  SolveRequest request;
  request.size = get<PetscInt>(VecGetLocalSize, ksp->vec_rhs);
  request.guess_is_zero = ksp->guess_zero == PETSC_TRUE;
  if (Amat != Pmat || !holds_its_entries(Amat))
    request.matrix = product_by(ksp, Amat, request.size);
  const VecArray<const double> b(ksp->vec_rhs, session.backend());
  const VecArray<double> x(ksp->vec_sol, session.backend());
  request.b = b.data();
  request.x = x.data();
  return session.solve(request, with_stopping_rule(ksp, options));
}

/// As with PETSc's own methods, x keeps the guess's part in the nullspace, and gains none.
SolveReport iterate_outside_nullspace(KSP ksp, Session& session, const KrylovOptions& options) {
  Mat Amat = nullptr;
  check(KSPGetOperators(ksp, &Amat, nullptr));
  auto* const nullspace = get<MatNullSpace>(
      ksp->transpose_solve == PETSC_TRUE ? MatGetTransposeNullSpace : MatGetNullSpace, Amat);
  if (nullspace == nullptr) return iterate(ksp, session, options);
  Vec x = ksp->vec_sol;
  const Owned<Vec> guess = own(get<Vec>(VecDuplicate, x));
  check(ksp->guess_zero == PETSC_TRUE ? VecSet(guess.get(), 0) : VecCopy(x, guess.get()));
  SolveReport report = iterate(ksp, session, options);
  check(VecAXPY(x, -1, guess.get()));
  check(MatNullSpaceRemove(nullspace, x));
  check(VecAXPY(x, 1, guess.get()));
  return report;
}

void solve(KSP ksp) {
  ksp->its = 0;
  outcome_of(ksp).clear();
  Preconditioner& preconditioner = own_preconditioner(ksp);
  check(PCSetUp(ksp->pc));  // after a change in place, PETSc leaves that to PCApply
  Session* session = preconditioner.ready(Role::inside_solver, ksp->transpose_solve == PETSC_TRUE);
  if (session == nullptr) {
    ksp->reason = KSP_DIVERGED_PC_FAILED;
    return;
  }
  try {
    const SolveReport report =
        iterate_outside_nullspace(ksp, *session, preconditioner.settings.krylov);
    outcome_of(ksp) = text(report);
    publish(ksp, report);
  } catch (const InputError& error) {
    if (!error.data().place || ksp->errorifnotconverged == PETSC_TRUE) throw;
    outcome_of(ksp) = error.what();  // it names the row of b or of the guess
    ksp->reason = KSP_DIVERGED_NANORINF;
  }
}

}  // namespace

PetscErrorCode create_ksp(KSP ksp) {
  ksp->ops->setup = [](KSP self) {
    return guard(self, [&] { own_preconditioner(self).role = Role::inside_solver; });
  };
  ksp->ops->solve = [](KSP self) { return guard(self, [&] { solve(self); }); };
  ksp->ops->setfromoptions = [](KSP self, auto context) {
    return guard(self, [&] { read_database(context, own_preconditioner(self).settings); });
  };
  ksp->ops->view = [](KSP self, PetscViewer viewer) {
    return guard(self, [&] { view_lines(viewer, outcome_of(self)); });
  };
  ksp->ops->destroy = [](KSP self) {
    delete static_cast<std::string*>(std::exchange(self->data, nullptr));
    return PetscErrorCode{};
  };
  ksp->ops->buildsolution = [](KSP self, Vec wanted, Vec* given) {
    if (given != nullptr) *given = wanted != nullptr ? wanted : self->vec_sol;
    return wanted != nullptr ? VecCopy(self->vec_sol, wanted) : PetscErrorCode{};
  };
  ksp->ops->buildresidual = KSPBuildResidualDefault;
  // The norm is always the unpreconditioned one. A program that asks for another must still run.
  for (const PCSide side : {PC_LEFT, PC_RIGHT}) {
    for (const KSPNormType norm : {KSP_NORM_NONE, KSP_NORM_PRECONDITIONED, KSP_NORM_NATURAL})
      PetscCall(KSPSetSupportedNorm(ksp, norm, side, 1));
    PetscCall(KSPSetSupportedNorm(ksp, KSP_NORM_UNPRECONDITIONED, side, side == PC_RIGHT ? 3 : 2));
  }
  return guard(ksp, [&] {
    ksp->data = new std::string;
    check(PCSetType(get<PC>(KSPGetPC, ksp), type_name));  // so that it takes hints from now on
  });
}

}  // namespace plinthos::petsc

/// PETSc calls this when -dll_append names the library. A program that links it may call it too.
extern "C" [[gnu::visibility("default")]] PetscErrorCode
PetscDLLibraryRegister_plinthos_petsc() {  // NOLINT(readability-identifier-naming)
  using namespace plinthos::petsc;
  PetscCall(PCRegister(type_name, create_pc));
  return KSPRegister(type_name, create_ksp);
}
