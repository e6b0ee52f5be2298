// The solver manager, and the two operators, as fronts for test/fronts.
#include <Plinthos_AmgPreconditioner.hpp>
#include <Teuchos_DefaultMpiComm.hpp>
#include <Teuchos_DefaultSerialComm.hpp>

#include <algorithm>

#include "fronts/front.hpp"
#include "models.hpp"

namespace plinthos::test {
namespace {

using RowMatrix = Tpetra::RowMatrix<double>;
using BlockMatrix = Tpetra::BlockCrsMatrix<double>;

/// Calls visit(row, column, block), by global ids.
template <class Visit>
void for_each_block(const Share& share, GO base, const Visit& visit) {
  const HostMatrix& A = share.rows;
  for (Index row = 0; row < A.rows(); ++row) {
    for (Size k = A.offsets[row]; k < A.offsets[row + 1]; ++k)
      visit(base + share.nodes[row], base + A.columns[k],
            &A.values[k * A.block_size * A.block_size]);
  }
}

void fill(RowMatrix& A, const Share& share) {
  const GO base = A.getIndexBase();
  if (auto* blocks = dynamic_cast<BlockMatrix*>(&A)) {
    blocks->setAllToScalar(0);
    return for_each_block(share, base, [&](GO row, GO column, const double* block) {
      const int local = A.getColMap()->getLocalElement(column);
      blocks->sumIntoLocalValues(A.getRowMap()->getLocalElement(row), &local, block, 1);
    });
  }
  auto& scalars = dynamic_cast<CrsMatrix&>(A);
  scalars.resumeFill();
  scalars.setAllToScalar(0);
  for_each_block(share, base, [&](GO row, GO column, const double* value) {
    scalars.sumIntoGlobalValues(row, 1, value, &column);
  });
  scalars.fillComplete();
}

/// A CrsMatrix for scalars, and else a BlockCrsMatrix.
RCP<RowMatrix> tpetra_matrix(const Share& share, GO base) {
  Ranks comm = rcp(new Teuchos::SerialComm<int>);
  if (share.comm != MPI_COMM_NULL) comm = rcp(new Teuchos::MpiComm<int>(share.comm));
  Teuchos::Array<GO> ids;
  Teuchos::Array<std::size_t> lengths;
  for (Index row = 0; row < share.rows.rows(); ++row) {
    ids.push_back(base + share.nodes[row]);
    lengths.push_back(share.rows.offsets[row + 1] - share.rows.offsets[row]);
  }
  const auto map = rcp(new Map(share.owners.size(), ids(), base, comm));
  const auto graph = rcp(new Tpetra::CrsGraph<>(map, lengths().getConst()));
  for_each_block(share, base, [&](GO row, GO column, const double*) {
    graph->insertGlobalIndices(row, 1, &column);
  });
  graph->fillComplete();
  const int size = share.rows.block_size;
  const RCP<RowMatrix> A(size == 1 ? static_cast<RowMatrix*>(new CrsMatrix(graph.getConst()))
                                   : new BlockMatrix(*graph, size));
  fill(*A, share);
  return A;
}

/// A manager on Tpetra's own matrices, with ids from 2³³.
class BelosFront : public Front {
 public:
  static constexpr GO first_id = GO{1} << 33;

  explicit BelosFront(double tolerance)
      : solver_(problem_,
                rcp(new ParameterList(parameters()->set("Convergence Tolerance", tolerance)))) {}

  void set_matrix(const Share& share) override {
    problem_->setOperator(matrix_ = tpetra_matrix(share, first_id));
  }
  void set_values(const Share& share) override { fill(*matrix_, share); }

  bool solve(const Numbers& b, Numbers& x) override {
    const auto vector = [&](const Numbers& values) {
      const auto X = rcp(new MultiVector(problem_->getOperator()->getDomainMap(), 1));
      std::copy(values.begin(), values.end(), X->getDataNonConst(0).get());
      return X;
    };
    const auto read_x = [&] {
      std::copy_n(problem_->getLHS()->getData(0).get(), x.size(), x.data());
    };
    problem_->setRHS(vector(b));
    problem_->setLHS(vector(x));
    try {
      const bool converged = solver_.solve() == Belos::Converged;
      read_x();
      return converged;
    } catch (const InputError&) {
      read_x();
      throw;
    }
  }

 protected:
  RCP<Problem> problem_ = rcp(new Problem);

 private:
  RCP<RowMatrix> matrix_;
  Manager solver_;
};

/// A Krylov method that sees only the `apply` of a BlockCrsOperator and of an AmgPreconditioner,
/// with ids from 1.
class OperatorFront : public BelosFront {
 public:
  using BelosFront::BelosFront;

  void set_matrix(const Share& share) override {
    A_ = rcp(new BlockOperator(*tpetra_matrix(share, 1), *parameters()));
    M_->setMatrix(A_);
    problem_->setOperator(rcp(new MatrixFree(A_)));
    problem_->setRightPrec(M_);
  }
  void set_values(const Share& share) override {
    A_->replaceValues(*tpetra_matrix(share, 1));
    is_stale_ = true;
  }
  bool solve(const Numbers& b, Numbers& x) override {
    if (std::exchange(is_stale_, false) || !M_->isComputed()) M_->compute();
    return BelosFront::solve(b, x);
  }

 private:
  RCP<BlockOperator> A_;
  RCP<Amg> M_ = rcp(new Amg(Teuchos::null, *parameters()));
  bool is_stale_ = false;
};

}  // namespace

std::vector<FrontKind> front_kinds() {
  return {{"Belos", make_front<BelosFront>, BelosFront::first_id},
          {"Operators", make_front<OperatorFront>, 1, false, false}};
}

}  // namespace plinthos::test
