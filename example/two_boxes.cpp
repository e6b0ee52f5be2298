// The five-point Laplacian on an L-shaped grid of two boxes, one on each of two ranks, from plain
// host arrays.
//
//           +--------+
//           |        |
//     +-----+ rank 1 |
//     |  0  |        |
//     +-----+--------+
#include <Plinthos_BlockCrsOperator.hpp>
#include <Plinthos_SolverManager.hpp>
#include <Plinthos_StencilMatrix.hpp>

#include <vector>

#include "common.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const auto comm = Tpetra::getDefaultComm();
  if (comm->getSize() != 2) {
    std::cerr << "run this example on two ranks\n";
    return EXIT_FAILURE;
  }

  const Plinthos::Box box =
      comm->getRank() == 0 ? Plinthos::Box{{-30, 1}, {-1, 20}} : Plinthos::Box{{0, 1}, {29, 40}};
  Plinthos::StencilMatrix stencil(MPI_COMM_WORLD, {box},
                                  {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}});
  const std::vector<double> weights = {4, -1, -1, -1, -1};
  stencil.setConstantValues(weights.data());  // what reaches out of the grid is dropped
  const auto A = rcp(new Plinthos::BlockCrsOperator<>(stencil.assemble()));

  const auto b = A->createRangeVector();
  const auto x = A->createDomainVector();
  std::vector<double> cells(b->getLocalLength(), 1.0);
  A->copyToVector(cells.data(), *b);

  const auto problem = rcp(new Problem(A, x, b));
  Plinthos::SolverManager<> solver(problem, Teuchos::parameterList());
  if (solver.solve() != Belos::Converged) return EXIT_FAILURE;

  A->copyFromVector(*x, cells.data());
  const int row = stencil.getLocalRow({15, 20});
  if (row >= 0) std::cout << "x(15, 20) = " << cells[row] << '\n';
  return check_residual(*problem);
}
