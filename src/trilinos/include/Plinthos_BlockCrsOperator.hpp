// A distributed block sparse matrix whose products run on Plinthos's back end.
#pragma once

#include <Teuchos_ParameterList.hpp>
#include <Tpetra_BlockCrsMatrix_fwd.hpp>
#include <Tpetra_CrsMatrix_fwd.hpp>
#include <Tpetra_RowMatrix.hpp>
#include <Tpetra_Vector.hpp>

#include <memory>
#include <string>
#include <vector>

#include "Plinthos_BlockCrsArrays.hpp"
#include "Plinthos_Compatibility.hpp"

namespace plinthos {
struct LocalBlocks;
}

namespace Plinthos {

/// A square matrix of dense blocks. As a Tpetra::RowMatrix it shows scalar rows, so that Ifpack2's
/// preconditioners work on it.
///
/// The constructors and whatever applies, changes or converts the matrix are collective, and throw
/// the same exception on every rank.
template <class Scalar = double, class LO = Tpetra::Map<>::local_ordinal_type,
          class GO = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class BlockCrsOperator : public Tpetra::RowMatrix<Scalar, LO, GO, Node> {
  static_assert(std::is_same_v<Scalar, double>, "Plinthos takes matrices of double");

 public:
  using map_type = Tpetra::Map<LO, GO, Node>;
  using multivector_type = Tpetra::MultiVector<Scalar, LO, GO, Node>;
  using vector_type = Tpetra::Vector<Scalar, LO, GO, Node>;
  using row_matrix_type = Tpetra::RowMatrix<Scalar, LO, GO, Node>;
  using crs_matrix_type = Tpetra::CrsMatrix<Scalar, LO, GO, Node>;
  using block_crs_matrix_type = Tpetra::BlockCrsMatrix<Scalar, LO, GO, Node>;
  using typename row_matrix_type::global_inds_host_view_type;
  using typename row_matrix_type::local_inds_host_view_type;
  using typename row_matrix_type::nonconst_global_inds_host_view_type;
  using typename row_matrix_type::nonconst_local_inds_host_view_type;
  using typename row_matrix_type::nonconst_values_host_view_type;
  using typename row_matrix_type::values_host_view_type;

  /// Copies a matrix. `Backend`, `Storage` and `number of equations` are read from `params`: the
  /// last makes one block row of that many consecutive local rows.
  explicit BlockCrsOperator(const row_matrix_type& A, const Teuchos::ParameterList& params = {});
  /// Copies an application's own arrays, or those of an Assembler or a StencilMatrix.
  explicit BlockCrsOperator(const BlockCrsArrays& arrays,
                            const Teuchos::ParameterList& params = {});
  BlockCrsOperator(const BlockCrsOperator&) = delete;
  BlockCrsOperator& operator=(const BlockCrsOperator&) = delete;
  ~BlockCrsOperator() override;

  /// Y = beta·Y + alpha·op(A)·X. Where beta is 0, Y is not read. X may be Y.
  void apply(const multivector_type& X, multivector_type& Y,
             Teuchos::ETransp mode = Teuchos::NO_TRANS, Scalar alpha = 1,
             Scalar beta = 0) const override;
  bool hasTransposeApply() const override { return true; }

  /// New values, in any kind of memory, in the order in which the constructor got them.
  void replaceValues(const Scalar* values);
  /// The values of a matrix with the same pattern and maps as the one that the constructor got.
  void replaceValues(const row_matrix_type& A);
  void leftScale(const vector_type& x) override;
  void rightScale(const vector_type& x) override;

  /// Zero vectors for the X and the Y of a product, or of a solve's solution and right-hand side.
  Teuchos::RCP<multivector_type> createDomainVector(std::size_t numVectors = 1) const;
  Teuchos::RCP<multivector_type> createRangeVector(std::size_t numVectors = 1) const;
  /// Copy this rank's rows, column after column, from or to any kind of memory. Not collective.
  void copyToVector(const Scalar* values, multivector_type& X) const;
  void copyFromVector(const multivector_type& X, Scalar* values) const;

  Teuchos::RCP<crs_matrix_type> toCrsMatrix() const;
  Teuchos::RCP<block_crs_matrix_type> toBlockCrsMatrix() const;

  // The blocks.

  LO getBlockDimension() const;
  Teuchos::RCP<const map_type> getBlockRowMap() const;
  /// This rank's own columns come first, in the order of its rows.
  Teuchos::RCP<const map_type> getBlockColMap() const;
  /// Ascending local block columns, and their row-major blocks.
  void getLocalBlockRowView(LO blockRow, Teuchos::ArrayView<const LO>& columns,
                            Teuchos::ArrayView<const Scalar>& values) const;
  /// A row-major block for each local block row, zero where none is stored.
  std::vector<Scalar> getLocalDiagBlocks() const;
  /// For Plinthos's own use.
  std::shared_ptr<const plinthos::LocalBlocks> getLocalBlocks() const;

  // Tpetra::RowMatrix, in scalar rows and columns.

  Teuchos::RCP<const Teuchos::Comm<int>> getComm() const override;
  Teuchos::RCP<const map_type> getDomainMap() const override;
  Teuchos::RCP<const map_type> getRangeMap() const override;
  Teuchos::RCP<const map_type> getRowMap() const override;
  Teuchos::RCP<const map_type> getColMap() const override;
  /// The first call builds the graph of the scalars, and is collective.
  Teuchos::RCP<const Tpetra::RowGraph<LO, GO, Node>> getGraph() const override;

#ifdef PLINTHOS_ROW_MATRIX_HAS_BLOCK_SIZE
  /// These rows are scalar. getBlockDimension() is the size of the blocks.
  LO getBlockSize() const override {
    return 1;
  }
#endif
  GO getIndexBase() const override {
    return getRowMap()->getIndexBase();
  }
  Tpetra::global_size_t getGlobalNumRows() const override {
    return getRowMap()->getGlobalNumElements();
  }
  Tpetra::global_size_t getGlobalNumCols() const override {
    return getGlobalNumRows();
  }
  std::size_t PLINTHOS_GET_LOCAL(NumRows)() const override {
    return getRowMap()->PLINTHOS_GET_LOCAL(NumElements)();
  }
  std::size_t PLINTHOS_GET_LOCAL(NumCols)() const override {
    return getColMap()->PLINTHOS_GET_LOCAL(NumElements)();
  }
  Tpetra::global_size_t getGlobalNumEntries() const override;
  std::size_t PLINTHOS_GET_LOCAL(NumEntries)() const override;
  std::size_t getGlobalMaxNumRowEntries() const override;
  std::size_t PLINTHOS_GET_LOCAL(MaxNumRowEntries)() const override;
  std::size_t getNumEntriesInLocalRow(LO row) const override;
  std::size_t getNumEntriesInGlobalRow(GO row) const override {
    return getNumEntriesInLocalRow(getRowMap()->getLocalElement(row));
  }

  bool hasColMap() const override {
    return true;
  }
  bool isLocallyIndexed() const override {
    return true;
  }
  bool isGloballyIndexed() const override {
    return false;
  }
  bool isFillComplete() const override {
    return true;
  }
  /// A scalar row is not contiguous in memory: the views throw.
  bool supportsRowViews() const override {
    return false;
  }

  void getLocalRowCopy(LO row, nonconst_local_inds_host_view_type& columns,
                       nonconst_values_host_view_type& values, std::size_t& count) const override;
  void getGlobalRowCopy(GO row, nonconst_global_inds_host_view_type& columns,
                        nonconst_values_host_view_type& values, std::size_t& count) const override;
  void getLocalRowView(LO /*row*/, local_inds_host_view_type& /*columns*/,
                       values_host_view_type& /*values*/) const override {
    refuseRowView();
  }
  void getGlobalRowView(GO /*row*/, global_inds_host_view_type& /*columns*/,
                        values_host_view_type& /*values*/) const override {
    refuseRowView();
  }
#ifdef PLINTHOS_HAS_ARRAY_VIEW_ROWS
  void getLocalRowCopy(LO row, const Teuchos::ArrayView<LO>& columns,
                       const Teuchos::ArrayView<Scalar>& values, std::size_t& count) const override;
  void getGlobalRowCopy(GO row, const Teuchos::ArrayView<GO>& columns,
                        const Teuchos::ArrayView<Scalar>& values,
                        std::size_t& count) const override;
  void getLocalRowView(LO /*row*/, Teuchos::ArrayView<const LO>& /*columns*/,
                       Teuchos::ArrayView<const Scalar>& /*values*/) const override {
    refuseRowView();
  }
  void getGlobalRowView(GO /*row*/, Teuchos::ArrayView<const GO>& /*columns*/,
                        Teuchos::ArrayView<const Scalar>& /*values*/) const override {
    refuseRowView();
  }
#endif
  void getLocalDiagCopy(vector_type& diagonal) const override;
  Scalar getFrobeniusNorm() const override;

  std::string description() const override;

 private:
  [[noreturn]] static void refuseRowView();

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace Plinthos
