// Plinthos as the inverse of the blocks in one of Teko's preconditioners, under Belos's GMRES.
#include <Plinthos_Stratimikos.hpp>
#include <Teko_InvLSCStrategy.hpp>
#include <Teko_LSCPreconditionerFactory.hpp>
#include <Teko_PreconditionerInverseFactory.hpp>
#include <Teuchos_XMLParameterListCoreHelpers.hpp>
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>
#include <Thyra_PreconditionerFactoryHelpers.hpp>

#include "stokes.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const auto params = Teuchos::getParametersFromXmlFile(file_argument(argc, argv));
  const ThyraOperator A = blocked_stokes(32);

  Stratimikos::DefaultLinearSolverBuilder inner;
  Stratimikos::enablePlinthos(inner);
  inner.setParameterList(Teuchos::sublist(params, "Blocks"));
  const auto inverse = rcp(new Teko::PreconditionerInverseFactory(
      inner.createPreconditioningStrategy(""), Teuchos::null));
  const Teko::NS::LSCPreconditionerFactory commutator(rcp(new Teko::NS::InvLSCStrategy(inverse)));
  const auto preconditioner = Thyra::prec<double>(commutator, A);

  Stratimikos::DefaultLinearSolverBuilder outer;
  outer.setParameterList(Teuchos::sublist(params, "Whole"));
  const auto factory = outer.createLinearSolveStrategy("");
  const auto solver = factory->createOp();
  Thyra::initializePreconditionedOp<double>(*factory, A, preconditioner, solver.ptr());
  return solve_and_check(*A, *solver);
}
