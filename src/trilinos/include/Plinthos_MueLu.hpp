// Imports a hierarchy that MueLu has built. This header holds all that names MueLu, so the library
// needs none; the application links that as it did.
#pragma once

#include <MueLu_Hierarchy.hpp>
#include <Teuchos_ParameterList.hpp>
#include <Xpetra_CrsMatrixWrap.hpp>
#include <Xpetra_TpetraCrsMatrix.hpp>

#include <string>

namespace Plinthos {

/// Puts the hierarchy's prolongators and restrictors into the `user data` of `amg`, which is an
/// AmgPreconditioner's list or a solver's sublist `Preconditioner`. Plinthos then cycles on those
/// levels, with its own smoothers. The list shares the matrices, so the hierarchy may go.
template <class Scalar, class LO, class GO, class Node>
void importHierarchy(MueLu::Hierarchy<Scalar, LO, GO, Node>& hierarchy,
                     Teuchos::ParameterList& amg) {
  using Teuchos::RCP;
  using Matrix = Tpetra::CrsMatrix<Scalar, LO, GO, Node>;
  Teuchos::Array<RCP<const Matrix>> prolongators;
  Teuchos::Array<RCP<const Matrix>> restrictors;
  // With "transpose: use implicit" a level has no R, and repartitioning leaves some ranks no level.
  const auto find = [&](int level, const std::string& name) -> RCP<const Matrix> {
    if (level >= hierarchy.GetNumLevels() || !hierarchy.GetLevel(level)->IsAvailable(name)) {
      return Teuchos::null;
    }
    const auto wrapper = Teuchos::rcp_dynamic_cast<Xpetra::CrsMatrixWrap<Scalar, LO, GO, Node>>(
        hierarchy.GetLevel(level)->template Get<RCP<Xpetra::Operator<Scalar, LO, GO, Node>>>(name));
    if (wrapper.is_null()) return Teuchos::null;
    using Adapter = Xpetra::TpetraCrsMatrix<Scalar, LO, GO, Node>;
    return Teuchos::dyn_cast<Adapter>(*wrapper->getCrsMatrix()).getTpetra_CrsMatrix();
  };
  for (int level = 1, levels = hierarchy.GetGlobalNumLevels(); level < levels; ++level) {
    prolongators.push_back(find(level, "P"));
    restrictors.push_back(find(level, "R"));
  }
  amg.sublist("user data").set("Prolongators", prolongators).set("Restrictors", restrictors);
}

}  // namespace Plinthos
