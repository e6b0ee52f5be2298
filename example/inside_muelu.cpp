// A MueLu application whose XML names "Plinthos" as the coarse solver or the smoother. It includes
// no header of Plinthos.
#include <MueLu_CreateTpetraPreconditioner.hpp>

#include "common.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const RCP<Operator> A = laplacian(200);
  const auto problem = unit_load_problem(A);
  problem->setRightPrec(MueLu::CreateTpetraPreconditioner(A, file_argument(argc, argv)));
  problem->setProblem();

  // An inner iteration makes the cycle vary, so the outer one must be flexible.
  const auto params = Teuchos::parameterList();
  params->set("Flexible Gmres", true).set("Maximum Iterations", 40);
  const auto solver = Factory().create("Block GMRES", params);
  solver->setProblem(problem);
  if (solver->solve() != Belos::Converged) return EXIT_FAILURE;

  Teuchos::TimeMonitor::summarize(std::cout, false, true, true, Teuchos::Union, "Plinthos");
  const bool has_run = !Teuchos::TimeMonitor::lookupCounter("Plinthos: solve").is_null();
  return has_run ? check_residual(*problem) : EXIT_FAILURE;
}
