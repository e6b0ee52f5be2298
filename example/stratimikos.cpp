// A Stratimikos application. One call lets its XML name "Plinthos" as the linear solver type, or as
// the preconditioner type.
#include <Plinthos_Stratimikos.hpp>
#include <Teuchos_XMLParameterListCoreHelpers.hpp>
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>

#include "common.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const char* file = file_argument(argc, argv);
  const auto problem = unit_load_problem(laplacian(200));
  const auto A = Thyra::createConstLinearOp(problem->getOperator());
  const auto b = Thyra::createConstMultiVector(problem->getRHS(), A->range());
  const auto x = Thyra::createMultiVector(problem->getLHS(), A->domain());

  Stratimikos::DefaultLinearSolverBuilder builder;
  Stratimikos::enablePlinthos(builder);
  builder.setParameterList(Teuchos::getParametersFromXmlFile(file));
  const auto solver = Thyra::linearOpWithSolve(*builder.createLinearSolveStrategy(""), A);
  const auto status = solver->solve(Thyra::NOTRANS, *b, x.ptr());

  if (status.solveStatus != Thyra::SOLVE_STATUS_CONVERGED) return EXIT_FAILURE;
  return check_residual(*problem);
}
