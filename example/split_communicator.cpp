// An application that owns MPI splits its ranks in two groups, which solve different systems at
// once. It has no Tpetra matrix, only its own CSR arrays.
#include <Plinthos_BlockCrsOperator.hpp>
#include <Plinthos_SolverManager.hpp>

#include <vector>

#include "common.hpp"

namespace {

/// Solves the tridiagonal system (-1, diagonal, -1), of which each rank of `comm` has 1000 rows.
int solve_on(MPI_Comm comm, double diagonal) {
  const int rows = 1000;
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);

  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;
  for (int row = rank * rows; row < (rank + 1) * rows; ++row) {
    for (int column = row - 1; column <= row + 1; ++column) {
      if (column < 0 || column == ranks * rows) continue;
      columns.push_back(column);
      values.push_back(column == row ? diagonal : -1);
    }
    offsets.push_back(static_cast<int>(columns.size()));
  }

  Plinthos::BlockCrsArrays arrays;
  arrays.comm = comm;
  arrays.numRows = rows;
  arrays.numBlocks = offsets.back();
  arrays.rowOffsets = offsets.data();
  arrays.columns = columns.data();
  arrays.values = values.data();
  const auto problem = unit_load_problem(rcp(new Plinthos::BlockCrsOperator<>(arrays)));

  Plinthos::SolverManager<> solver(problem, Teuchos::parameterList());
  if (solver.solve() != Belos::Converged) return EXIT_FAILURE;
  return check_residual(*problem);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int group = rank == 0 ? 0 : 1;
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, group, rank, &comm);

  const int code = solve_on(comm, group == 0 ? 2 : 2.001);

  MPI_Comm_free(&comm);
  MPI_Finalize();
  return code;
}
