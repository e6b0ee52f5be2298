// The forms in which applications give a list, as the one form that Plinthos reads.
#pragma once

namespace Teuchos {
class ParameterList;
}

namespace plinthos {

/// `list`, with the keys of a preconditioner moved from its top into the sublist `Preconditioner`,
/// and with the content of an `xml parameter file`, which overrides it as in MueLu.
Teuchos::ParameterList as_solver_list(const Teuchos::ParameterList& list);

}  // namespace plinthos
