// A file that was written for MueLu, as Plinthos's sublist "Preconditioner". A warning names the
// options in it that Plinthos lacks.
#include <Teuchos_XMLParameterListCoreHelpers.hpp>

#include "beam.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const char* file = file_argument(argc, argv);
  const Beam beam(8);
  const auto problem = unit_load_problem(beam.stiffness());
  problem->setProblem();

  const auto params = Teuchos::parameterList();
  Teuchos::ParameterList& amg = params->sublist("Preconditioner");
  amg.setParameters(*Teuchos::getParametersFromXmlFile(file));
  amg.sublist("user data").set("Coordinates", beam.coordinates());
  const auto solver = Factory().create("Plinthos", params);

  solver->setProblem(problem);
  if (solver->solve() != Belos::Converged) return EXIT_FAILURE;
  return check_residual(*problem);
}
