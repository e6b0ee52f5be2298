// Newton's method for -Δu + u³ = f. Only the Jacobian's values change from step to step, so the
// solver keeps its transfers and patterns.
#include <Plinthos_SolverManager.hpp>

#include "reaction.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const Reaction reaction;
  const auto J = Reaction::new_jacobian();
  MultiVector u(J->getDomainMap(), 1);
  const auto step = rcp(new MultiVector(J->getDomainMap(), 1));
  const auto F = rcp(new MultiVector(J->getRangeMap(), 1));

  const auto params = Teuchos::parameterList();
  params->set("Convergence Tolerance", 1e-6);
  params->sublist("Preconditioner").set("reuse: type", "RP");
  Plinthos::SolverManager<> solver(rcp(new Problem(J, step, F)), params);

  for (int k = 0; k < 20; ++k) {
    const double norm = reaction.residual(u, *F);
    if (norm < 1e-10) return solver.getLastReuse() == "RP" ? EXIT_SUCCESS : EXIT_FAILURE;
    Reaction::jacobian(u, *J);
    step->putScalar(0);
    if (solver.solve() != Belos::Converged) break;
    u.update(-1, *step, 1);
    if (J->getComm()->getRank() != 0) continue;
    std::cout << "|F| = " << norm << ": " << solver.getNumIters() << " iterations after "
              << 1e3 * solver.getSetupTime() << " ms of setup, reusing " << solver.getLastReuse()
              << '\n';
  }
  return EXIT_FAILURE;
}
