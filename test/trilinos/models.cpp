#include "models.hpp"

#include <Tpetra_Core.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <random>
#include <set>

#include "gallery/gallery.hpp"

namespace plinthos::test {
namespace {

/// Belos 16 frees its static vectors when Kokkos ends, which must therefore be before the exit.
struct TpetraLifetime : testing::Environment {
  std::optional<Kokkos::ScopeGuard> guard;

  void SetUp() override {
    if (!Kokkos::is_initialized()) guard.emplace();
  }
  void TearDown() override { guard.reset(); }
};
[[maybe_unused]] const auto* const lifetime = testing::AddGlobalTestEnvironment(new TpetraLifetime);

RCP<const Map> map_of(const std::vector<GO>& ids, GO base, const Ranks& ranks) {
  const auto unknown = Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid();
  return rcp(new Map(unknown, ids.data(), static_cast<int>(ids.size()), base, ranks));
}

/// Calls visit(row, column, block) for this rank's blocks, by their ids.
template <class Visit>
void for_my_blocks(const BlockModel& model, const Map& rows, const Visit& visit) {
  for (const auto& [at, block] : model.blocks) {
    const GO base = rows.getIndexBase();
    if (rows.isNodeGlobalElement(base + at.first)) visit(base + at.first, base + at.second, block);
  }
}

}  // namespace

BlockModel random_model(int nodes, int block_size, int seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> entry(-1, 1);
  BlockModel model{nodes, block_size, {}};
  for (int row = 0; row < nodes; ++row) {
    std::set<int> columns = {row};
    const int count = row == nodes / 2 ? 10 * nodes : static_cast<int>(random() % 6);
    for (int k = 0; k < count; ++k) columns.insert(static_cast<int>(random() % nodes));
    for (const int column : columns) {
      auto& block = model.blocks[{row, column}];
      for (int k = 0; k < block_size * block_size; ++k) {
        const bool is_diagonal = row == column && k % (block_size + 1) == 0;
        block.push_back(entry(random) + (is_diagonal ? 2.0 * block_size * columns.size() : 0));
      }
    }
  }
  return model;
}

BlockModel laplacian(int nx, int ny, int block_size) {
  BlockModel model{nx * ny, block_size, {}};
  const auto couple = [&](int row, int column, double weight) {
    for (int k = 0; k < block_size * block_size; ++k) {
      model.blocks[{row, column}].push_back(k % (block_size + 1) == 0 ? weight : weight / 8);
    }
  };
  for (int row = 0; row < model.nodes; ++row) {
    couple(row, row, ny == 1 ? 2 : 4);
    for (const int before : {row % nx > 0 ? row - 1 : -1, row - nx}) {
      if (before < 0) continue;
      couple(row, before, -1);
      couple(before, row, -1);
    }
  }
  return model;
}

BlockModel gallery_model(const std::string& spec) {
  const HostMatrix A = gallery::create(spec).matrix;
  const Size area = Size{A.block_size} * A.block_size;
  BlockModel model{A.rows(), A.block_size, {}};
  for (Index row = 0; row < A.rows(); ++row) {
    for (Index k = A.offsets[row]; k < A.offsets[row + 1]; ++k) {
      const double* block = &A.values[k * area];
      model.blocks[{row, A.columns[k]}].assign(block, block + area);
    }
  }
  return model;
}

Ranks world() {
  return Tpetra::getDefaultComm();
}

RCP<const Map> node_map(int nodes, Spread spread, const Ranks& ranks) {
  const int rank = ranks->getRank();
  const int size = ranks->getSize();
  if (spread == Spread::contiguous || spread == Spread::one_based) {
    return rcp(new Map(nodes, spread == Spread::one_based ? 1 : 0, ranks));
  }
  if (spread == Spread::middle_rank)
    return rcp(new Map(nodes, rank == size / 2 ? nodes : 0, 0, ranks));
  if (spread == Spread::end_ranks) {
    const int mine = (rank == 0 ? nodes / 2 : 0) + (rank == size - 1 ? nodes - nodes / 2 : 0);
    return rcp(new Map(nodes, mine, 0, ranks));
  }
  const GO base = spread == Spread::cyclic ? 0 : GO{1} << 33;
  std::vector<GO> all(nodes);
  std::iota(all.begin(), all.end(), base);
  if (spread != Spread::cyclic) std::shuffle(all.begin(), all.end(), std::mt19937(nodes));
  std::vector<GO> mine;
  for (int i = rank; i < nodes; i += size) mine.push_back(all[i]);
  return map_of(mine, base, ranks);
}

RCP<const Map> unknown_map(const Map& nodes, int block_size) {
  if (block_size == 1 && !nodes.isDistributed()) return rcp(new Map(nodes));
  return rcp(new Map(Tpetra::BlockMultiVector<double>::makePointMap(nodes, block_size)));
}

RCP<CrsMatrix> crs_matrix(const BlockModel& model, const RCP<const Map>& rows,
                          RCP<const Map> domain, RCP<const Map> range) {
  const int size = model.block_size;
  const GO base = rows->getIndexBase();
  std::map<GO, std::pair<Teuchos::Array<GO>, Teuchos::Array<double>>> entries;
  std::set<GO, std::greater<>> used;
  std::size_t longest = 0;
  for_my_blocks(model, *rows, [&](GO row, GO column, const std::vector<double>& block) {
    for (int k = 0; k < size * size; ++k) {
      auto& [columns, values] = entries[base + (row - base) * size + k / size];
      columns.push_back(base + (column - base) * size + k % size);
      values.push_back(block[k]);
      used.insert(columns.back());
      longest = std::max<std::size_t>(longest, columns.size());
    }
  });
  const auto column_map = map_of({used.begin(), used.end()}, base, rows->getComm());
  const auto A = rcp(new CrsMatrix(unknown_map(*rows, size), column_map, longest));
  for (const auto& [row, content] : entries)
    A->insertGlobalValues(row, content.first, content.second);
  A->fillComplete(unknown_map(domain.is_null() ? *rows : *domain, size),
                  unknown_map(range.is_null() ? *rows : *range, size));
  return A;
}

RCP<CrsMatrix> crs_matrix(const BlockModel& model, Spread spread) {
  return crs_matrix(model, node_map(model.nodes, spread));
}

RCP<CrsMatrix> matrix_of(const Model& scalars, Spread spread) {
  BlockModel model{static_cast<int>(scalars.size), 1, {}};
  for (const auto& [row, column, value] : scalars.entries) {
    model.blocks.try_emplace({row, column}, 1).first->second[0] += value;
  }
  return crs_matrix(model, spread);
}

RCP<Tpetra::BlockCrsMatrix<double>> block_matrix(const BlockModel& model, Spread spread) {
  const auto rows = node_map(model.nodes, spread);
  Tpetra::CrsGraph<> graph(rows, std::min(model.nodes, 100));
  for_my_blocks(model, *rows, [&](GO row, GO column, const std::vector<double>&) {
    graph.insertGlobalIndices(row, 1, &column);
  });
  graph.fillComplete();
  const auto A = rcp(new Tpetra::BlockCrsMatrix<double>(graph, model.block_size));
  for_my_blocks(model, *rows, [&](GO row, GO column, const std::vector<double>& block) {
    const int local_column = graph.getColMap()->getLocalElement(column);
    A->replaceLocalValues(rows->getLocalElement(row), &local_column, block.data(), 1);
  });
  return A;
}

RCP<Amg> computed_amg(const RCP<const Amg::row_matrix_type>& A) {
  const auto M = rcp(new Amg(A, *parameters()));
  M->compute();
  return M;
}

void set_last_diagonal(CrsMatrix& A, double value) {
  const GO row = A.getRowMap()->getMaxAllGlobalIndex();
  const auto domain = A.getDomainMap();
  const auto range = A.getRangeMap();
  A.resumeFill();
  if (A.getRowMap()->isNodeGlobalElement(row)) A.replaceGlobalValues(row, 1, &value, &row);
  A.fillComplete(domain, range);
}

RCP<ParameterList> parameters() {
  const auto list = Teuchos::parameterList();
  list->set("Backend", backend() == Backend::cuda ? "cuda" : "host");
  return list;
}

RCP<MultiVector> wavy(const RCP<const Map>& map, int columns) {
  const auto X = rcp(new MultiVector(map, columns));
  for (int j = 0; j < columns; ++j) {
    const auto x = X->getDataNonConst(j);
    for (int i = 0; i < x.size(); ++i) {
      x[i] =
          std::cos(static_cast<double>(map->getGlobalElement(i) - map->getIndexBase()) * (j + 1));
    }
  }
  return X;
}

double distance(const MultiVector& x, const MultiVector& y) {
  MultiVector difference(x, Teuchos::Copy);
  difference.update(-1, y, 1);
  double largest = 0;
  for (std::size_t j = 0; j < y.getNumVectors(); ++j) {
    const double scale = y.getVector(j)->norm2();
    const double share = difference.getVector(j)->norm2() / (scale > 0 ? scale : 1);
    largest = std::isnan(share) ? HUGE_VAL : std::max(largest, share);
  }
  return largest;
}

testing::AssertionResult acts_as(const Operator& A, const Operator& truth) {
  for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS}) {
    const bool is_plain = mode == Teuchos::NO_TRANS;
    if (!is_plain && !A.hasTransposeApply()) continue;
    for (const double beta : {0.0, -0.5}) {
      const auto X = wavy(is_plain ? truth.getDomainMap() : truth.getRangeMap(), 2);
      const auto Y = wavy(is_plain ? truth.getRangeMap() : truth.getDomainMap(), 2);
      MultiVector expected(*Y, Teuchos::Copy);
      if (beta == 0) Y->putScalar(std::nan(""));
      A.apply(*X, *Y, mode, 1.5, beta);
      truth.apply(*X, expected, mode, 1.5, beta);
      const double error = distance(*Y, expected);
      if (error > 1e-14) {
        return testing::AssertionFailure() << "mode " << mode << ", beta " << beta << ": " << error;
      }
    }
  }
  return testing::AssertionSuccess();
}

RCP<Problem> problem_for(const RCP<const Operator>& A, int columns) {
  return rcp(new Problem(A, rcp(new MultiVector(A->getDomainMap(), columns)),
                         wavy(A->getRangeMap(), columns)));
}

double residual(const Problem& problem, const Operator& A) {
  MultiVector product(*problem.getRHS(), Teuchos::Copy);
  A.apply(*problem.getLHS(), product);
  return distance(product, *problem.getRHS());
}

testing::AssertionResult solves(Manager::base_type& solver, const Operator& truth) {
  const bool converged = solver.solve() == Belos::Converged;
  const double reached = residual(solver.getProblem(), truth);
  return testing::AssertionResult(converged && reached <= 1.001e-8)
         << "converged " << converged << " after " << solver.getNumIters() << " at " << reached;
}

testing::AssertionResult is_solved(const RCP<const Operator>& A, const Operator& truth) {
  Manager solver(problem_for(A), parameters());
  return solves(solver, truth);
}

}  // namespace plinthos::test
