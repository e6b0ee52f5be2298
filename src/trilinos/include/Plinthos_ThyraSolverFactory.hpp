// Stratimikos's linear solver type "Plinthos".
#pragma once

#include <Thyra_LinearOpWithSolveFactoryBase.hpp>

#include <string>

#include "Plinthos_ThyraFactory.hpp"
#include "Plinthos_ThyraSolver.hpp"

namespace Plinthos {

/// Makes ThyraSolvers. They bring their own preconditioner, so Stratimikos gives them none. One
/// that is initialised again reuses what `reuse: type` allows.
template <class Scalar = double, class LO = Tpetra::Map<>::local_ordinal_type,
          class GO = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class ThyraSolverFactory : public Details::ThyraFactory<Thyra::LinearOpWithSolveFactoryBase<Scalar>,
                                                        Scalar, LO, GO, Node> {
 public:
  using solver_type = ThyraSolver<Scalar, LO, GO, Node>;
  using source_type = Thyra::LinearOpSourceBase<Scalar>;
  using base_type = Thyra::LinearOpWithSolveBase<Scalar>;

  Teuchos::RCP<base_type> createOp() const override { return Teuchos::rcp(new solver_type); }

  void initializeOp(const Teuchos::RCP<const source_type>& source, base_type* solver,
                    Thyra::ESupportSolveUse /*use*/) const override {
    initialize(source, *solver, this->parameters(!Teuchos::dyn_cast<solver_type>(*solver).isNew()));
  }

  /// Keeps all of the last hierarchy that can be kept, whatever `reuse: type` says.
  void initializeAndReuseOp(const Teuchos::RCP<const source_type>& source,
                            base_type* solver) const override {
    Teuchos::ParameterList list = this->parameters(true);
    list.sublist("Preconditioner").set("reuse: type", "full");
    initialize(source, *solver, list);
  }

  void uninitializeOp(base_type* solver, Teuchos::RCP<const source_type>* source,
                      Teuchos::RCP<const Thyra::PreconditionerBase<Scalar>>* preconditioner,
                      Teuchos::RCP<const source_type>* approximation,
                      Thyra::ESupportSolveUse* use) const override {
    const auto held = Teuchos::dyn_cast<solver_type>(*solver).uninitialize();
    if (source != nullptr) *source = held;
    if (preconditioner != nullptr) *preconditioner = Teuchos::null;
    if (approximation != nullptr) *approximation = Teuchos::null;
    if (use != nullptr) *use = Thyra::SUPPORT_SOLVE_UNSPECIFIED;
  }

  std::string description() const override { return "Plinthos::ThyraSolverFactory"; }

 private:
  void initialize(const Teuchos::RCP<const source_type>& source, base_type& solver,
                  const Teuchos::ParameterList& list) const {
    Teuchos::dyn_cast<solver_type>(solver).initialize(source, list);
    solver.setOStream(this->getOStream());
    solver.setVerbLevel(this->getVerbLevel());
  }
};

}  // namespace Plinthos
