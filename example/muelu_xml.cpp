// A file that was written for MueLu, given to Plinthos by name. A warning names the options in it
// that are not applied.
#include "beam.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const char* file = file_argument(argc, argv);
  const Beam beam(8);
  const auto problem = unit_load_problem(beam.stiffness());
  problem->setProblem();

  const auto params = Teuchos::parameterList();
  params->set("xml parameter file", file);
  params->sublist("user data").set("Coordinates", beam.coordinates());
  const auto solver = Factory().create("Plinthos", params);

  solver->setProblem(problem);
  if (solver->solve() != Belos::Converged) return EXIT_FAILURE;
  return check_residual(*problem);
}
