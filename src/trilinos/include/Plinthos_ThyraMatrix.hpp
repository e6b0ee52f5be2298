// From a Thyra operator and its vectors to Tpetra's.
#pragma once

#include <Thyra_BlockedLinearOpBase.hpp>
#include <Thyra_LinearOpDefaultBase.hpp>
#include <Thyra_ProductMultiVectorBase.hpp>
#include <Thyra_ProductVectorSpaceBase.hpp>
#include <Thyra_ScaledAdjointLinearOpBase.hpp>
#include <Thyra_TpetraThyraWrappers.hpp>
#include <Thyra_ZeroLinearOpBase.hpp>
#include <Tpetra_RowMatrixTransposer.hpp>

#include <optional>
#include <utility>

#include "Plinthos_BlockedMatrix.hpp"

namespace Plinthos::Details {

/// The Tpetra matrix inside a Thyra::TpetraLinearOp, or a copy of a blocked operator's. A block may
/// be zero, scaled or transposed.
template <class Scalar, class LO, class GO, class Node>
class ThyraMatrix {
 public:
  using op_type = Thyra::LinearOpBase<Scalar>;
  using vectors_type = Thyra::MultiVectorBase<Scalar>;
  using row_matrix_type = Tpetra::RowMatrix<Scalar, LO, GO, Node>;
  using operator_type = Tpetra::Operator<Scalar, LO, GO, Node>;
  using blocked_type = BlockedMatrix<Scalar, LO, GO, Node>;
  using multivector_type = typename blocked_type::multivector_type;

  /// Null, unless it is a Thyra::TpetraLinearOp that holds such a matrix.
  template <class Matrix>
  static Teuchos::RCP<const Matrix> held_by(const op_type& op) {
    const auto* wrapper = dynamic_cast<const Thyra::TpetraLinearOp<Scalar, LO, GO, Node>*>(&op);
    if (wrapper == nullptr) return Teuchos::null;
    return Teuchos::rcp_dynamic_cast<const Matrix>(wrapper->getConstTpetraOperator());
  }

  static bool takes(const op_type& op) {
    return !held_by<row_matrix_type>(op).is_null() || blocks_of(op, false).has_value();
  }

  /// Collective. A blocked operator's new values go into the last copy, if they fit.
  Teuchos::RCP<const row_matrix_type> follow(const op_type& op) {
    if (auto matrix = held_by<row_matrix_type>(op); !matrix.is_null()) {
      blocked_ = Teuchos::null;
      return matrix;
    }
    const auto blocks = blocks_of(op, true);
    if (!blocks) {
      refuse(
          "Plinthos needs a Thyra::TpetraLinearOp that holds a Tpetra::RowMatrix, or a blocked "
          "operator whose blocks hold Tpetra::CrsMatrix, but was given " +
          op.description());
    }
    return blocked_ = blocked_type::create(*blocks, blocked_);
  }

  /// The vectors themselves, or a copy of a product's.
  Teuchos::RCP<const multivector_type> read(const vectors_type& X) const {
    if (blocked_.is_null()) return Extraction::getConstTpetraMultiVector(Teuchos::rcpFromRef(X));
    return joined(X);
  }

  /// Calls change(Y) on Tpetra's form of the vectors, and keeps the result.
  template <class Change>
  void write(vectors_type& Y, const Change& change) const {
    if (blocked_.is_null()) return change(Extraction::getTpetraMultiVector(Teuchos::rcpFromRef(Y)));
    const Teuchos::RCP<multivector_type> whole = joined(Y);
    change(whole);
    auto& product = dynamic_cast<Thyra::ProductMultiVectorBase<Scalar>&>(Y);
    for (std::size_t f = 0; f < blocked_->getFieldMaps().size(); ++f) {
      Tpetra::deep_copy(*Extraction::getTpetraMultiVector(product.getNonconstMultiVectorBlock(f)),
                        *blocked_->viewField(*whole, f));
    }
  }

  /// An approximate inverse of the last matrix, as an operator on the vectors of `op`.
  Teuchos::RCP<op_type> inverse_of(const op_type& op,
                                   const Teuchos::RCP<operator_type>& inverse) const {
    if (blocked_.is_null())
      return Thyra::createLinearOp<Scalar, LO, GO, Node>(inverse, op.domain(), op.range());
    return Teuchos::rcp(new BlockedInverse(*this, op, inverse));
  }

 private:
  class BlockedInverse;
  using Extraction = Thyra::TpetraOperatorVectorExtraction<Scalar, LO, GO, Node>;
  using crs_type = typename blocked_type::base_type;

  /// Nothing, if it is not such an operator. Without `transposes` it only finds that out.
  static std::optional<typename blocked_type::Blocks> blocks_of(const op_type& op,
                                                                bool transposes) {
    const auto* blocked = dynamic_cast<const Thyra::BlockedLinearOpBase<Scalar>*>(&op);
    if (blocked == nullptr) return {};
    typename blocked_type::Blocks blocks(blocked->productRange()->numBlocks());
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      for (int j = 0; j < blocked->productDomain()->numBlocks(); ++j) {
        auto& block = blocks[i].emplace_back();
        const Teuchos::RCP<const op_type> given = blocked->getBlock(i, j);
        if (given.is_null()) continue;
        Thyra::EOpTransp mode = Thyra::NOTRANS;
        const op_type* inner = nullptr;
        Thyra::unwrap(*given, &block.factor, &mode, &inner);
        if (dynamic_cast<const Thyra::ZeroLinearOpBase<Scalar>*>(inner) != nullptr) continue;
        block.matrix = held_by<crs_type>(*inner);
        if (block.matrix.is_null()) return {};
        if (transposes && Thyra::real_trans(mode) == Thyra::TRANS) {
          block.matrix =
              Tpetra::RowMatrixTransposer<Scalar, LO, GO, Node>(block.matrix).createTranspose();
        }
      }
    }
    return blocks;
  }

  Teuchos::RCP<multivector_type> joined(const vectors_type& X) const {
    const auto* product = dynamic_cast<const Thyra::ProductMultiVectorBase<Scalar>*>(&X);
    const std::size_t fields = blocked_->getFieldMaps().size();
    if (product == nullptr || product->productSpace()->numBlocks() != static_cast<int>(fields))
      refuse("the vectors of a blocked operator must be product vectors with a block for each row");
    const auto whole = Teuchos::rcp(new multivector_type(blocked_->getRowMap(), X.domain()->dim()));
    for (std::size_t f = 0; f < fields; ++f) {
      Tpetra::deep_copy(*blocked_->viewField(*whole, f),
                        *Extraction::getConstTpetraMultiVector(product->getMultiVectorBlock(f)));
    }
    return whole;
  }

  Teuchos::RCP<blocked_type> blocked_;
};

template <class Scalar, class LO, class GO, class Node>
class ThyraMatrix<Scalar, LO, GO, Node>::BlockedInverse
    : public Thyra::LinearOpDefaultBase<Scalar> {
 public:
  using Space = Teuchos::RCP<const Thyra::VectorSpaceBase<Scalar>>;

  BlockedInverse(ThyraMatrix matrix, const op_type& op, Teuchos::RCP<const operator_type> inverse)
      : matrix_(std::move(matrix)),
        range_(op.domain()),
        domain_(op.range()),
        inverse_(std::move(inverse)) {}

  Space range() const override { return range_; }
  Space domain() const override { return domain_; }

 protected:
  bool opSupportedImpl(Thyra::EOpTransp /*mode*/) const override { return true; }

  void applyImpl(Thyra::EOpTransp mode, const vectors_type& X, const Teuchos::Ptr<vectors_type>& Y,
                 Scalar alpha, Scalar beta) const override {
    const Teuchos::ETransp transposition =
        Thyra::real_trans(mode) == Thyra::NOTRANS ? Teuchos::NO_TRANS : Teuchos::TRANS;
    matrix_.write(*Y, [&](const auto& whole) {
      inverse_->apply(*matrix_.read(X), *whole, transposition, alpha, beta);
    });
  }

 private:
  ThyraMatrix matrix_;
  Space range_;
  Space domain_;
  Teuchos::RCP<const operator_type> inverse_;
};

}  // namespace Plinthos::Details
