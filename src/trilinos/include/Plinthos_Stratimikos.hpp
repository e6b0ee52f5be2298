// Makes "Plinthos" a linear solver type and a preconditioner type of Stratimikos. This header holds
// all of it, so the library needs no Stratimikos; the application links that as it did.
#pragma once

#include <Stratimikos_DefaultLinearSolverBuilder.hpp>
#include <Teuchos_AbstractFactoryStd.hpp>

#include <string>

#include "Plinthos_ThyraPreconditionerFactory.hpp"
#include "Plinthos_ThyraSolverFactory.hpp"

namespace Stratimikos {

/// Call it before the builder is given its parameter list.
template <class LO = Tpetra::Map<>::local_ordinal_type,
          class GO = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
void enablePlinthos(DefaultLinearSolverBuilder& builder, const std::string& name = "Plinthos") {
  builder.setLinearSolveStrategyFactory(
      Teuchos::abstractFactoryStd<Thyra::LinearOpWithSolveFactoryBase<double>,
                                  Plinthos::ThyraSolverFactory<double, LO, GO, Node>>(),
      name);
  builder.setPreconditioningStrategyFactory(
      Teuchos::abstractFactoryStd<Thyra::PreconditionerFactoryBase<double>,
                                  Plinthos::ThyraPreconditionerFactory<double, LO, GO, Node>>(),
      name);
}

}  // namespace Stratimikos
