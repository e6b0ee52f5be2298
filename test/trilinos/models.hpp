// Small matrices that every rank knows whole, and Tpetra's versions of them on awkward maps.
#pragma once

#include <BelosTpetraAdapter.hpp>
#include <Plinthos_AmgPreconditioner.hpp>
#include <Plinthos_BlockCrsOperator.hpp>
#include <Plinthos_SolverManager.hpp>
#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_CrsMatrix.hpp>

#include <map>
#include <vector>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {

using Map = Tpetra::Map<>;
using GO = Map::global_ordinal_type;
using MultiVector = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;
using CrsMatrix = Tpetra::CrsMatrix<double>;
using BlockOperator = Plinthos::BlockCrsOperator<>;
using Amg = Plinthos::AmgPreconditioner<>;
using Manager = Plinthos::SolverManager<>;
using Problem = Manager::problem_type;
using Ranks = Teuchos::RCP<const Teuchos::Comm<int>>;
using Teuchos::ParameterList;
using Teuchos::RCP;
using Teuchos::rcp;

struct BlockModel {
  int nodes = 0;
  int block_size = 1;
  std::map<std::pair<int, int>, std::vector<double>> blocks;
};

/// Nonsymmetric and diagonally dominant, with one full row.
BlockModel random_model(int nodes, int block_size, int seed);
/// The Dirichlet Laplacian of an nx by ny grid, times a symmetric positive definite block.
BlockModel laplacian(int nx, int ny, int block_size = 1);
BlockModel gallery_model(const std::string& spec);

enum class Spread { contiguous, one_based, cyclic, shuffled_from_2_33, middle_rank, end_ranks };
inline constexpr std::array all_spreads = {Spread::contiguous,  Spread::one_based,
                                           Spread::cyclic,      Spread::shuffled_from_2_33,
                                           Spread::middle_rank, Spread::end_ranks};

Ranks world();
/// Node i has the id i + the map's index base.
RCP<const Map> node_map(int nodes, Spread spread, const Ranks& ranks = world());
RCP<const Map> unknown_map(const Map& nodes, int block_size);

/// Its column map is in descending order. The domain and range default to the rows.
RCP<CrsMatrix> crs_matrix(const BlockModel& model, const RCP<const Map>& rows,
                          RCP<const Map> domain = {}, RCP<const Map> range = {});
RCP<CrsMatrix> crs_matrix(const BlockModel& model, Spread spread = Spread::contiguous);
RCP<CrsMatrix> matrix_of(const Model& scalars, Spread spread = Spread::contiguous);
RCP<Tpetra::BlockCrsMatrix<double>> block_matrix(const BlockModel& model, Spread spread);

/// Changes a diagonal entry on the last rank alone.
void set_last_diagonal(CrsMatrix& A, double value);

/// Hides an operator's entries, and counts its products.
struct MatrixFree : Operator {
  explicit MatrixFree(const RCP<const Operator>& hidden) : inner(hidden) {}
  RCP<const Map> getDomainMap() const override { return inner->getDomainMap(); }
  RCP<const Map> getRangeMap() const override { return inner->getRangeMap(); }
  void apply(const MultiVector& X, MultiVector& Y, Teuchos::ETransp mode, double alpha,
             double beta) const override {
    ++products;
    inner->apply(X, Y, mode, alpha, beta);
  }
  RCP<const Operator> inner;
  mutable int products = 0;
};

RCP<Amg> computed_amg(const RCP<const Amg::row_matrix_type>& A);

/// A list that names the back end under test.
RCP<ParameterList> parameters();

/// Each entry depends only on its id and column.
RCP<MultiVector> wavy(const RCP<const Map>& map, int columns = 1);
/// The largest of ‖x − y‖ / ‖y‖ over the columns, or of ‖x‖ where y is zero.
double distance(const MultiVector& x, const MultiVector& y);
/// Whether the two give the same products, transposed too where `A` can.
testing::AssertionResult acts_as(const Operator& A, const Operator& truth);

RCP<Problem> problem_for(const RCP<const Operator>& A, int columns = 1);
/// ‖b − Ax‖ / ‖b‖, with `A` in place of the problem's operator.
double residual(const Problem& problem, const Operator& A);
/// Solves the manager's problem, and checks the residual with `truth`.
testing::AssertionResult solves(Manager::base_type& solver, const Operator& truth);
testing::AssertionResult is_solved(const RCP<const Operator>& A, const Operator& truth);

}  // namespace plinthos::test
