// Xpetra's blocked matrix as input. The library needs no Xpetra; the application links that.
#pragma once

#include <Xpetra_BlockedCrsMatrix.hpp>
#include <Xpetra_CrsMatrixWrap.hpp>
#include <Xpetra_TpetraCrsMatrix.hpp>

#include "Plinthos_BlockedMatrix.hpp"

namespace Plinthos {

/// Collective: as BlockedMatrix::create. The result's vectors are on A's full range map, as those
/// of Xpetra::BlockedMultiVector::Merge are.
template <class S, class LO, class GO, class Node>
Teuchos::RCP<BlockedMatrix<S, LO, GO, Node>> createBlockedMatrix(
    const Xpetra::BlockedCrsMatrix<S, LO, GO, Node>& A,
    const Teuchos::RCP<BlockedMatrix<S, LO, GO, Node>>& previous = {}) {
  using Result = BlockedMatrix<S, LO, GO, Node>;
  const auto tpetra_matrix = [](const Xpetra::Matrix<S, LO, GO, Node>& block) {
    const auto* wrap = dynamic_cast<const Xpetra::CrsMatrixWrap<S, LO, GO, Node>*>(&block);
    const auto* held = dynamic_cast<const Xpetra::TpetraCrsMatrix<S, LO, GO, Node>*>(
        wrap != nullptr ? wrap->getCrsMatrix().get() : nullptr);
    if (held == nullptr)
      Details::refuse("each block of an Xpetra::BlockedCrsMatrix must hold a Tpetra::CrsMatrix");
    return held->getTpetra_CrsMatrix();
  };
  typename Result::Blocks blocks(A.Rows());
  typename Result::Numbering numbering;
  numbering.whole = Xpetra::toTpetra(A.getFullRangeMap());
  for (std::size_t i = 0; i < A.Rows(); ++i) {
    numbering.fields.push_back(Xpetra::toTpetra(A.getRangeMap(i, false)));
    for (std::size_t j = 0; j < A.Cols(); ++j) {
      auto& block = blocks[i].emplace_back();
      const auto given = A.getMatrix(i, j);
      if (!given.is_null() && (!given->isFillComplete() || given->getGlobalNumEntries() > 0))
        block.matrix = tpetra_matrix(*given);
    }
  }
  return Result::create(blocks, previous, numbering);
}

}  // namespace Plinthos
