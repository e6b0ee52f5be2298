// BlockCrsOperator, against Tpetra's own matrices.
#include "models.hpp"

#ifdef PLINTHOS_HAS_IFPACK2
// Ifpack2_Factory.hpp would bring in a header of Kokkos Kernels 3.4 that Clang 19 rejects.
#include <Ifpack2_Details_Factory_decl.hpp>
#endif

namespace plinthos::test {
namespace {

using Vector = Tpetra::Vector<double>;
using RowMatrix = Tpetra::RowMatrix<double>;

ParameterList in_blocks_of(int size) {
  return parameters()->set("number of equations", size);
}

std::map<GO, double> row_of(const RowMatrix& A, GO row) {
  std::size_t count = A.getNumEntriesInGlobalRow(row);
  RowMatrix::nonconst_global_inds_host_view_type columns("columns", count);
  RowMatrix::nonconst_values_host_view_type values("values", count);
  A.getGlobalRowCopy(row, columns, values, count);
  std::map<GO, double> entries;
  for (std::size_t k = 0; k < count; ++k) entries[columns[k]] = values[k];
  return entries;
}

TEST(BlockCrsOperator, MultipliesAsTpetraForEachBlockSizeAndFormat) {
  const std::array formats = {"auto", "CSR", "sliced ELL", "hybrid"};
  for (int size = 1; size <= 8; ++size) {
    const BlockModel model = random_model(75, size, size);
    const Spread spread = all_spreads[size % 4];
    const auto truth = crs_matrix(model, spread);
    const auto blocks = block_matrix(model, spread);
    for (const char* owned : formats) {
      for (const char* ghost : formats) {
        const auto list = parameters();
        list->sublist("Storage").set("owned format", owned).set("ghost format", ghost);
        EXPECT_TRUE(acts_as(BlockOperator(*blocks, *list), *truth)) << size << owned << ghost;
      }
    }
  }
}

TEST(BlockCrsOperator, ConvertsBothWaysOnEachMap) {
  int seed = 0;
  for (const Spread spread : all_spreads) {
    for (const int nodes : {1, 3, 40}) {
      const BlockModel model = random_model(nodes, 1 + seed % 4, seed);
      SCOPED_TRACE(seed++);
      const auto truth = crs_matrix(model, spread);
      const BlockOperator from_scalars(*truth, in_blocks_of(model.block_size));
      const BlockOperator from_blocks(*block_matrix(model, spread), *parameters());
      const BlockOperator from_operator(from_blocks, *parameters());
      for (const BlockOperator* A : {&from_scalars, &from_blocks, &from_operator}) {
        EXPECT_EQ(A->getBlockDimension(), model.block_size);
        EXPECT_TRUE(A->getDomainMap()->isSameAs(*truth->getDomainMap()));
        EXPECT_TRUE(acts_as(*A, *truth));
        EXPECT_TRUE(acts_as(*A->toCrsMatrix(), *truth));
        EXPECT_TRUE(acts_as(BlockOperator(*A->toBlockCrsMatrix(), *parameters()), *truth));
      }
      EXPECT_TRUE(from_blocks.toBlockCrsMatrix()->getRowMap()->isSameAs(*node_map(nodes, spread)));
    }
  }
}

TEST(BlockCrsOperator, TakesDomainAndRangeApartFromTheRows) {
  const std::array spreads = {Spread::contiguous, Spread::cyclic, Spread::middle_rank};
  const BlockModel model = random_model(30, 2, 1);
  for (int choice = 0; choice < 27; ++choice) {
    const auto map = [&](int digit) { return node_map(model.nodes, spreads[choice / digit % 3]); };
    const auto truth = crs_matrix(model, map(1), map(3), map(9));
    BlockOperator A(*truth, in_blocks_of(2));
    EXPECT_TRUE(acts_as(A, *truth)) << choice;
    EXPECT_TRUE(acts_as(*A.toCrsMatrix(), *truth)) << choice;

    const auto left = wavy(truth->getRangeMap())->getVector(0);
    const auto right = wavy(truth->getDomainMap(), 2)->getVector(1);
    for (RowMatrix* matrix : std::array<RowMatrix*, 2>{&A, truth.get()}) {
      matrix->leftScale(*left);
      matrix->rightScale(*right);
    }
    EXPECT_TRUE(acts_as(A, *truth)) << choice;
  }
}

TEST(BlockCrsOperator, ShowsItsRowsAndBlocks) {
  const BlockModel model = random_model(25, 3, 1);
  const auto truth = crs_matrix(model, Spread::cyclic);
  const BlockOperator A(*block_matrix(model, Spread::cyclic), *parameters());
  EXPECT_EQ(A.getGlobalNumEntries(), truth->getGlobalNumEntries());
  EXPECT_EQ(A.getGraph()->getGlobalNumEntries(), truth->getGlobalNumEntries());
  EXPECT_EQ(A.getGlobalMaxNumRowEntries(), truth->getGlobalMaxNumRowEntries());
  EXPECT_NEAR(A.getFrobeniusNorm(), truth->getFrobeniusNorm(), 1e-10);

  Vector diagonal(A.getRowMap());
  A.getLocalDiagCopy(diagonal);
  for (int i = 0; i < static_cast<int>(diagonal.getLocalLength()); ++i) {
    const GO row = A.getRowMap()->getGlobalElement(i);
    EXPECT_EQ(row_of(A, row), row_of(*truth, row));
    EXPECT_EQ(diagonal.getData()[i], row_of(*truth, row)[row]);
  }
  const std::vector<double> diagonal_blocks = A.getLocalDiagBlocks();
  for (int i = 0; 3 * i < static_cast<int>(diagonal.getLocalLength()); ++i) {
    const GO row = A.getBlockRowMap()->getGlobalElement(i);
    EXPECT_EQ(std::vector(&diagonal_blocks[9 * i], &diagonal_blocks[9 * i] + 9),
              model.blocks.at({row, row}));
    Teuchos::ArrayView<const int> columns;
    Teuchos::ArrayView<const double> values;
    A.getLocalBlockRowView(i, columns, values);
    for (int k = 0; k < columns.size(); ++k) {
      const GO column = A.getBlockColMap()->getGlobalElement(columns[k]);
      EXPECT_EQ(std::vector(&values[9 * k], &values[9 * k] + 9), model.blocks.at({row, column}));
    }
  }
}

#ifdef PLINTHOS_HAS_IFPACK2
TEST(BlockCrsOperator, Ifpack2TreatsItAsATpetraMatrix) {
  const auto A =
      rcp(new BlockOperator(*block_matrix(laplacian(8, 8, 2), Spread::one_based), *parameters()));
  const RCP<const RowMatrix> truth = A->toCrsMatrix();
  const auto relaxation = [](const char* type) {
    return ParameterList().set("relaxation: type", type).set("relaxation: sweeps", 2);
  };
  for (const auto& [type, list] : std::vector<std::pair<std::string, ParameterList>>{
           {"RELAXATION", relaxation("Jacobi")},
           {"SCHWARZ",
            ParameterList()
                .set("inner preconditioner name", "RELAXATION")
                .set("inner preconditioner parameters", relaxation("Symmetric Gauss-Seidel"))},
           {"CHEBYSHEV",
            ParameterList().set("chebyshev: max eigenvalue", 2.0).set("chebyshev: degree", 3)},
           {"BLOCK RELAXATION", ParameterList().set("partitioner: local parts", 4)},
           {"RILUK", {}},
           {"ILUT", {}},
           {"SCHWARZ", {}}}) {
    const auto preconditioned = [&, &type = type,
                                 &list = list](const RCP<const RowMatrix>& matrix) {
      const auto M =
          Ifpack2::Details::Factory<double, int, GO, Map::node_type>().create(type, matrix);
      M->setParameters(list);
      M->initialize();
      M->compute();
      MultiVector Z(matrix->getDomainMap(), 1);
      M->apply(*wavy(matrix->getRangeMap()), Z);
      return Z;
    };
    EXPECT_LT(distance(preconditioned(A), preconditioned(truth)), 1e-12) << type;
  }
}
#endif

TEST(BlockCrsOperator, TakesNewValuesOnTheSamePatternOnly) {
  BlockModel model = random_model(30, 2, 1);
  BlockOperator A(*crs_matrix(model, Spread::cyclic), in_blocks_of(2));
  for (auto& [at, block] : model.blocks) block[1] += at.first;
  const auto changed = crs_matrix(model, Spread::cyclic);
  A.replaceValues(*changed);
  EXPECT_TRUE(acts_as(A, *changed));
  model.blocks.erase({29, 29});
  EXPECT_TRUE(refuses([&] { A.replaceValues(*crs_matrix(model, Spread::cyclic)); }, "pattern"));
  EXPECT_TRUE(acts_as(A, *changed));
}

TEST(BlockCrsOperator, TakesItsOwnValuesButNotThoseOfOtherRows) {
  // Each rank has two full rows, so their order shows in neither the columns nor the column map.
  const GO first = 2 * world()->getRank();
  BlockModel model{2 * world()->getSize(), 1, {}};
  for (int k = 0; k < 2 * model.nodes; ++k) model.blocks[{k / 2, k / 4 * 2 + k % 2}] = {1.0 + k};
  const auto rows = [&](GO a, GO b) {
    return rcp(new Map(model.nodes, std::array{a, b}.data(), 2, 0, world()));
  };
  const auto truth = crs_matrix(model, rows(first, first + 1));
  BlockOperator A(*truth, *parameters());
  EXPECT_TRUE(
      refuses([&] { A.replaceValues(*crs_matrix(model, rows(first + 1, first))); }, "maps"));
  BlockOperator B(*A.toCrsMatrix(), *parameters());
  B.replaceValues(B);
  EXPECT_TRUE(acts_as(B, *truth));
  EXPECT_TRUE(refuses([&] { B.copyToVector(nullptr, *B.createDomainVector()); }, "values is null"));
}

TEST(BlockCrsOperator, MultipliesInPlace) {
  const auto truth = crs_matrix(random_model(30, 2, 1));
  const BlockOperator A(*truth, *parameters());
  const auto X = wavy(A.getDomainMap(), 2);
  const auto expected = A.createRangeVector(2);
  truth->apply(*X, *expected);
  A.apply(*X, *X);
  EXPECT_LT(distance(*X, *expected), 1e-14);
}

TEST(BlockCrsOperator, RefusesWhatIsNoSquareBlockMatrix) {
  const BlockModel model = laplacian(13, 1);
  const auto convert = [](const RCP<const RowMatrix>& A, int size) {
    return [=] { const BlockOperator converted(*A, in_blocks_of(size)); };
  };
  const auto rows = node_map(13, Spread::contiguous);
  EXPECT_TRUE(refuses(convert(crs_matrix(model), 2), "number of equations"));
  EXPECT_TRUE(refuses(convert(block_matrix(laplacian(12, 1, 2), Spread::cyclic), 3), "size 2"));
  EXPECT_TRUE(
      refuses(convert(crs_matrix(model, rows, node_map(14, Spread::contiguous)), 1), "square"));
  EXPECT_TRUE(refuses(convert(rcp(new CrsMatrix(rows, 3)), 1), "fillComplete"));
  if (world()->getSize() == 1) return;
  const std::array<GO, 2> shared = {0, 1 + world()->getRank()};
  const auto overlapping = rcp(new Map(2 * world()->getSize(), shared.data(), 2, 0, world()));
  EXPECT_TRUE(refuses(convert(crs_matrix(model, overlapping, rows, rows), 1), "one-to-one"));
}

}  // namespace
}  // namespace plinthos::test
