// Newton's method for -Δu + u³ = f. Only the Jacobian's values change from step to step, so the
// solver keeps its transfers and patterns.
#include <Plinthos_SolverManager.hpp>

#include "common.hpp"

using Matrix = Tpetra::CrsMatrix<double>;
constexpr GO n = 100;
constexpr double h2 = 1.0 / (n + 1) / (n + 1);

/// F = L·u + h²·(u³ − f), and J = L + 3h²·diag(u²). Returns ‖F‖.
double linearize(const Matrix& L, const MultiVector& u, MultiVector& F, Matrix& J) {
  constexpr double f = 200;
  L.apply(u, F);
  J.resumeFill();
  const auto values = u.getData(0);
  for (int i = 0; i < values.size(); ++i) {
    const GO row = u.getMap()->getGlobalElement(i);
    const double diagonal = 4 + 3 * h2 * values[i] * values[i];
    J.replaceGlobalValues(row, 1, &diagonal, &row);
    F.sumIntoLocalValue(i, 0, h2 * (values[i] * values[i] * values[i] - f));
  }
  J.fillComplete();
  return F.getVector(0)->norm2();
}

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const auto L = laplacian(n);
  const auto J = laplacian(n);
  MultiVector u(J->getDomainMap(), 1);
  const auto step = rcp(new MultiVector(J->getDomainMap(), 1));
  const auto F = rcp(new MultiVector(J->getRangeMap(), 1));

  const auto params = Teuchos::parameterList();
  params->set("Convergence Tolerance", 1e-6);
  params->sublist("Preconditioner").set("reuse: type", "RP");
  Plinthos::SolverManager<> solver(rcp(new Problem(J, step, F)), params);

  for (int k = 0; k < 20; ++k) {
    const double norm = linearize(*L, u, *F, *J);
    if (norm < 1e-10) return solver.getLastReuse() == "RP" ? EXIT_SUCCESS : EXIT_FAILURE;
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
