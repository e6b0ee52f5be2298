// A saddle point: steady shallow water in a basin that is open at x = 0, while the tide rises. Each
// cell has a surface height and the velocities at its east and north faces. The surface rows have
// a zero diagonal, and Plinthos finds that out from the matrix.
#include <Teuchos_XMLParameterListCoreHelpers.hpp>

#include "common.hpp"

namespace {

constexpr GO n = 40;
constexpr double dx = 5;
constexpr double depth = 2;
constexpr double gravity = 9.81;
constexpr double viscosity = 0.5;
constexpr double rise = 7e-5;  // metres a second

/// The row of the surface (field 0) or of a velocity (1 and 2) of one cell.
void insert_row(Tpetra::CrsMatrix<double>& A, GO cell, int field) {
  const GO position[] = {cell % n, cell / n};
  const GO stride[] = {1, n};
  const auto insert = [&](GO other, int other_field, double value) {
    const GO column = 3 * other + other_field;
    A.insertGlobalValues(3 * cell + field, 1, &value, &column);
  };
  const bool is_given = field == 0 ? position[0] == 0 : position[field - 1] == n - 1;
  if (is_given) return insert(cell, field, 1);  // the sea's level, or a wall

  for (int axis = 0; axis < 2; ++axis) {
    if (field == 0) {  // the flow out of the cell
      insert(cell, 1 + axis, depth / dx);
      if (position[axis] > 0) insert(cell - stride[axis], 1 + axis, -depth / dx);
      continue;
    }
    for (const int side : {-1, 1}) {  // viscosity, with walls that let the water slip
      const bool is_inside = position[axis] + side >= 0 && position[axis] + side < n;
      if (is_inside || (axis == 1 && field == 2)) insert(cell, field, viscosity / (dx * dx));
      if (is_inside) insert(cell + side * stride[axis], field, -viscosity / (dx * dx));
    }
  }
  if (field == 0) return;
  insert(cell, 0, -gravity / dx);
  insert(cell + stride[field - 1], 0, gravity / dx);
}

}  // namespace

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const char* file = file_argument(argc, argv);
  const Map cells(n * n, 0, Tpetra::getDefaultComm());
  const GO first = cells.getMinGlobalIndex();
  const GO end = cells.getMaxGlobalIndex() + 1;
  const auto map = rcp(new Map(3 * n * n, 3 * (end - first), 0, cells.getComm()));
  const auto A = rcp(new Tpetra::CrsMatrix<double>(map, 10));
  const auto b = rcp(new MultiVector(map, 1));
  for (GO cell = first; cell < end; ++cell) {
    for (int field = 0; field < 3; ++field) insert_row(*A, cell, field);
    if (cell % n > 0) b->replaceGlobalValue(3 * cell, 0, -rise);
  }
  A->fillComplete();

  const auto problem = rcp(new Problem(A, rcp(new MultiVector(map, 1)), b));
  problem->setProblem();
  const auto solver = Factory().create("Plinthos", Teuchos::getParametersFromXmlFile(file));
  solver->setProblem(problem);
  if (solver->solve() != Belos::Converged) return EXIT_FAILURE;
  return check_residual(*problem);
}
