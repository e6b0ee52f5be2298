// Solves for the sag of a beam under its own weight: a Tpetra::BlockCrsMatrix, through Belos, with
// the nodes' coordinates for the rigid-body modes.
#include "beam.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const Beam beam(14);
  const auto K = beam.stiffness();
  const auto displacement = rcp(new MultiVector(K->getDomainMap(), 1));
  const auto weight = rcp(new MultiVector(K->getRangeMap(), 1));
  for (std::size_t z = 2; z < weight->getLocalLength(); z += 3)
    weight->replaceLocalValue(z, 0, -1e-5);

  const auto problem = rcp(new Problem(K, displacement, weight));
  problem->setProblem();

  const auto params = Teuchos::parameterList();
  params->set("Verbosity", Belos::IterationDetails + Belos::FinalSummary + Belos::TimingDetails);
  params->sublist("Preconditioner").sublist("user data").set("Coordinates", beam.coordinates());

  const auto solver = Factory().create("Plinthos", params);
  solver->setProblem(problem);
  if (solver->solve() != Belos::Converged) return EXIT_FAILURE;
  return check_residual(*problem);
}
