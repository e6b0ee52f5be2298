// The lowest modes of a membrane by Anasazi's LOBPCG, with Plinthos's cycle as its preconditioner.
// The cycle takes the whole block of residuals in one pass.
#include <AnasaziBasicEigenproblem.hpp>
#include <AnasaziLOBPCGSolMgr.hpp>
#include <AnasaziTpetraAdapter.hpp>
#include <Plinthos_AmgPreconditioner.hpp>

#include <cmath>

#include "common.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  constexpr GO n = 50;
  constexpr int modes = 4;
  constexpr int block_size = 6;
  const auto A = laplacian(n);
  const auto start = rcp(new MultiVector(A->getDomainMap(), block_size));
  start->randomize();

  const auto problem = rcp(new Anasazi::BasicEigenproblem<double, MultiVector, Operator>(A, start));
  const auto M = rcp(new Plinthos::AmgPreconditioner<>(A));
  M->compute();
  problem->setPrec(M);
  problem->setHermitian(true);
  problem->setNEV(modes);
  problem->setProblem();

  Teuchos::ParameterList params;
  params.set("Which", "SR").set("Block Size", block_size).set("Convergence Tolerance", 1e-6);
  params.set("Maximum Iterations", 40);  // without a preconditioner it needs hundreds
  Anasazi::LOBPCGSolMgr<double, MultiVector, Operator> solver(problem, params);
  if (solver.solve() != Anasazi::Converged) return EXIT_FAILURE;

  const double lowest = problem->getSolution().Evals.front().realpart;
  const double exact = 4 - 4 * std::cos(M_PI / (n + 1));
  if (A->getComm()->getRank() == 0)
    std::cout << "lowest eigenvalue " << lowest << " in " << solver.getNumIters()
              << " iterations\n";
  return std::abs(lowest - exact) < 1e-8 * exact ? EXIT_SUCCESS : EXIT_FAILURE;
}
