// Stratimikos's preconditioner type "Plinthos".
#pragma once

#include <Thyra_DefaultPreconditioner.hpp>
#include <Thyra_PreconditionerFactoryBase.hpp>

#include <string>

#include "Plinthos_AmgPreconditioner.hpp"
#include "Plinthos_ThyraFactory.hpp"

namespace Plinthos {

/// Makes Thyra preconditioners that hold an AmgPreconditioner. One that is initialised again keeps
/// it, and so reuses what `reuse: type` allows.
template <class Scalar = double, class LO = Tpetra::Map<>::local_ordinal_type,
          class GO = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class ThyraPreconditionerFactory
    : public Details::ThyraFactory<Thyra::PreconditionerFactoryBase<Scalar>, Scalar, LO, GO, Node> {
 public:
  using source_type = Thyra::LinearOpSourceBase<Scalar>;
  using amg_type = AmgPreconditioner<Scalar, LO, GO, Node>;
  using matrix_type = Details::ThyraMatrix<Scalar, LO, GO, Node>;

  /// What createPrec() makes. Its AmgPreconditioner outlives uninitializePrec().
  struct Preconditioner : Thyra::DefaultPreconditioner<Scalar> {
    Teuchos::RCP<amg_type> amg = Teuchos::rcp(new amg_type(Teuchos::null));
    Teuchos::RCP<const source_type> source;
    matrix_type matrix;
  };

  Teuchos::RCP<Thyra::PreconditionerBase<Scalar>> createPrec() const override {
    return Teuchos::rcp(new Preconditioner);
  }

  void initializePrec(const Teuchos::RCP<const source_type>& source,
                      Thyra::PreconditionerBase<Scalar>* preconditioner,
                      Thyra::ESupportSolveUse /*use*/) const override {
    auto& own = Teuchos::dyn_cast<Preconditioner>(*preconditioner);
    own.amg->setMatrix(own.matrix.follow(*source->getOp()));
    own.amg->setParameters(this->parameters(own.amg->getNumInitialize() > 0));
    own.amg->compute();
    own.source = source;
    const auto A = source->getOp();
    own.initializeUnspecified(own.matrix.inverse_of(*A, own.amg));
    if (this->getVerbLevel() >= Teuchos::VERB_LOW) {
      own.amg->describe(*this->getOStream(), this->getVerbLevel());
    }
  }

  void uninitializePrec(Thyra::PreconditionerBase<Scalar>* preconditioner,
                        Teuchos::RCP<const source_type>* source,
                        Thyra::ESupportSolveUse* use) const override {
    auto& own = Teuchos::dyn_cast<Preconditioner>(*preconditioner);
    if (source != nullptr) *source = own.source;
    if (use != nullptr) *use = Thyra::SUPPORT_SOLVE_UNSPECIFIED;
    own.source = Teuchos::null;
    own.uninitialize();
  }

  std::string description() const override { return "Plinthos::ThyraPreconditionerFactory"; }
};

}  // namespace Plinthos
