// Plinthos's multigrid as the preconditioner of Belos's own CG.
#include <Plinthos_AmgPreconditioner.hpp>

#include "common.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const auto A = laplacian(200);

  Teuchos::ParameterList amg;
  amg.set("verbosity", "low");
  const auto M = rcp(new Plinthos::AmgPreconditioner<>(A, amg));
  M->initialize();
  M->compute();

  const auto problem = unit_load_problem(A);
  problem->setLeftPrec(M);
  problem->setProblem();

  const auto params = Teuchos::parameterList();
  params->set("Convergence Tolerance", 1e-8);
  const auto solver = Factory().create("CG", params);
  solver->setProblem(problem);
  if (solver->solve() != Belos::Converged) return EXIT_FAILURE;
  if (A->getComm()->getRank() == 0) std::cout << solver->getNumIters() << " iterations\n";
  return check_residual(*problem);
}
