// Builds a block sparse matrix from contributions that any rank makes to any row.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "Plinthos_BlockCrsArrays.hpp"

namespace Plinthos {

/// Rows and columns are global block indices from 0. Contributions to one block are summed, in an
/// order that repeats from run to run. Only the constructor and the two that assemble are
/// collective, so it is they that throw, on every rank, for a bad index.
///
///     Plinthos::BlockCrsOperator<> A(assembler.assemble());
class Assembler {
 public:
  /// Ranks own consecutive ranges of rows, in rank order: `numMyRows` each, or an even share.
  Assembler(MPI_Comm comm, std::int64_t numGlobalRows, int blockSize,
            std::optional<int> numMyRows = {});
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;
  ~Assembler();

  std::int64_t getFirstRow() const;
  int getNumMyRows() const;

  /// A hint: this rank will touch about so many distinct blocks.
  void reserve(std::int64_t numBlocks);
  /// Adds a row-major block.
  void addBlock(std::int64_t row, std::int64_t column, const double* block);
  /// Adds a row-major dense matrix that couples the unknowns of `nodes`, node after node.
  void addElement(const std::vector<std::int64_t>& nodes, const double* matrix);
  /// Keeps the pattern. If it does not grow, the next arrays' values suit
  /// BlockCrsOperator::replaceValues.
  void setToZero();

  /// This rank's rows. The arrays last until the next assembly.
  BlockCrsArrays assemble();
  /// The whole matrix, as a problem of this rank alone.
  BlockCrsArrays assembleReplicated();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace Plinthos
