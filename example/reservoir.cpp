// Newton's method for time steps of water displacing oil along a layer, on a BlockCrsMatrix. Each
// cell has a pressure and a water saturation. Plinthos recognises the Jacobian, chooses CPR, and
// keeps the pressure's transfers from one step to the next.
#include <Plinthos_SolverManager.hpp>
#include <Teuchos_XMLParameterListCoreHelpers.hpp>
#include <Tpetra_BlockCrsMatrix.hpp>

#include <array>

#include "common.hpp"

using Jacobian = Tpetra::BlockCrsMatrix<double>;
using Block = std::array<double, 4>;  // water and oil, by pressure and by saturation
constexpr GO n = 40;
constexpr double pore_rate = 0.5;  // a cell's pore volume over the time step
constexpr double compressibility = 1e-4;

struct State {
  double pressure;
  double water;

  double share(int phase) const { return phase == 0 ? water : 1 - water; }
  static double sign(int phase) { return phase == 0 ? 1 : -1; }
  double mobility(int phase) const { return share(phase) * share(phase) / (1 + 2 * phase); }
  double slope(int phase) const { return 2 * sign(phase) * share(phase) / (1 + 2 * phase); }
  double mass(int phase) const {
    return pore_rate * share(phase) * (1 + compressibility * pressure);
  }
};

/// Adds the upwinded flux from a cell to its neighbour.
void add_flux(const State& own, const State& other, double* residual, Block& by_own,
              Block& by_other) {
  const double drop = own.pressure - other.pressure;
  const State& upwind = drop >= 0 ? own : other;
  for (const int phase : {0, 1}) {
    residual[phase] += upwind.mobility(phase) * drop;
    by_own[2 * phase] += upwind.mobility(phase);
    by_other[2 * phase] -= upwind.mobility(phase);
    (drop >= 0 ? by_own : by_other)[2 * phase + 1] += upwind.slope(phase) * drop;
  }
}

/// `now` and `before` hold the states of J's columns. Returns the residual's norm.
double linearize(const MultiVector& now, const MultiVector& before, Jacobian& J, MultiVector& F) {
  const auto state = [](const MultiVector& x, int k) {
    return State{x.getData(0)[2 * k], x.getData(0)[2 * k + 1]};
  };
  const Map& rows = *J.getRowMap();
  const Map& columns = *J.getColMap();
  for (GO cell = rows.getMinGlobalIndex(); cell <= rows.getMaxGlobalIndex(); ++cell) {
    const int row = rows.getLocalElement(cell);
    const int column = columns.getLocalElement(cell);
    const State own = state(now, column);
    std::array<double, 2> residual{};
    Block diagonal{};
    for (const int phase : {0, 1}) {
      residual[phase] = own.mass(phase) - state(before, column).mass(phase);
      diagonal[2 * phase] = pore_rate * own.share(phase) * compressibility;
      diagonal[2 * phase + 1] =
          pore_rate * State::sign(phase) * (1 + compressibility * own.pressure);
    }
    for (const GO other : {cell - n, cell - 1, cell + 1, cell + n}) {
      const bool is_beside = other == cell - 1 || other == cell + 1;
      if (other < 0 || other >= n * n || (is_beside && other / n != cell / n)) continue;
      const int k = columns.getLocalElement(other);
      Block block{};
      add_flux(own, state(now, k), residual.data(), diagonal, block);
      J.replaceLocalValues(row, &k, block.data(), 1);
    }
    Block unused{};  // water comes in on the left, and both phases leave on the right
    if (cell % n == 0) add_flux(own, {10, 1}, residual.data(), diagonal, unused);
    if (cell % n == n - 1) add_flux(own, {0, 0}, residual.data(), diagonal, unused);
    J.replaceLocalValues(row, &column, diagonal.data(), 1);
    for (const int phase : {0, 1}) F.replaceLocalValue(2 * row + phase, 0, residual[phase]);
  }
  return F.getVector(0)->norm2();
}

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const auto J = rcp(new Jacobian(*laplacian(n)->getCrsGraph(), 2));
  const auto with_ghosts =
      rcp(new Map(Tpetra::BlockMultiVector<double>::makePointMap(*J->getColMap(), 2)));
  const Tpetra::Import<> import(J->getDomainMap(), with_ghosts);
  MultiVector now(with_ghosts, 1);
  MultiVector x(J->getDomainMap(), 1);
  for (GO k = x.getMap()->getMinGlobalIndex(); k <= x.getMap()->getMaxGlobalIndex(); ++k)
    x.replaceGlobalValue(k, 0, k % 2 == 0 ? 10.0 * (n - k / 2 % n) / (n + 1) : 0.2);
  now.doImport(x, import, Tpetra::INSERT);
  const auto step = rcp(new MultiVector(x.getMap(), 1));
  const auto F = rcp(new MultiVector(x.getMap(), 1));
  Plinthos::SolverManager<> solver(rcp(new Problem(J, step, F)),
                                   Teuchos::getParametersFromXmlFile(file_argument(argc, argv)));

  for (int time = 0; time < 2; ++time) {
    const MultiVector before(now, Teuchos::Copy);
    for (int k = 0;; ++k) {
      const double norm = linearize(now, before, *J, *F);
      if (norm < 1e-8) break;
      step->putScalar(0);
      if (k == 20 || solver.solve() != Belos::Converged) return EXIT_FAILURE;
      x.update(-1, *step, 1);
      now.doImport(x, import, Tpetra::INSERT);
      if (x.getMap()->getComm()->getRank() != 0) continue;
      std::cout << "step " << time << ", |F| = " << norm << ": " << solver.getNumIters()
                << " iterations, reusing " << solver.getLastReuse() << '\n';
    }
  }
  return EXIT_SUCCESS;
}
