// A blocked Stokes operator through Stratimikos. Plinthos takes the blocks for its fields, and
// chooses a field split.
#include <Plinthos_Stratimikos.hpp>
#include <Teuchos_XMLParameterListCoreHelpers.hpp>
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>

#include "stokes.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const ThyraOperator A = blocked_stokes(64);

  Stratimikos::DefaultLinearSolverBuilder builder;
  Stratimikos::enablePlinthos(builder);
  builder.setParameterList(Teuchos::getParametersFromXmlFile(file_argument(argc, argv)));
  const auto solver = Thyra::linearOpWithSolve(*builder.createLinearSolveStrategy(""), A);
  return solve_and_check(*A, *solver);
}
