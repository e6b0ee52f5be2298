// MueLu coarsens, and Plinthos cycles on its levels: on the GPU if there is one.
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Plinthos_MueLu.hpp>

#include "common.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const char* file = file_argument(argc, argv);
  const RCP<Operator> A = laplacian(200);
  const auto problem = unit_load_problem(A);
  problem->setProblem();

  const auto muelu = MueLu::CreateTpetraPreconditioner(A, file);
  const auto params = Teuchos::parameterList();
  Plinthos::importHierarchy(*muelu->GetHierarchy(), params->sublist("Preconditioner"));
  params->set("Verbosity", Belos::FinalSummary);
  const auto solver = Factory().create("Plinthos", params);

  solver->setProblem(problem);
  if (solver->solve() != Belos::Converged) return EXIT_FAILURE;
  return check_residual(*problem);
}
