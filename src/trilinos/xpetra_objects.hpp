// MueLu's lists hold Xpetra's wrappers, where Plinthos takes Tpetra's objects.
#pragma once

namespace Teuchos {
class ParameterList;
}

namespace plinthos {

/// Replaces each Xpetra::Matrix and Xpetra::MultiVector of Tpetra's default types by the object
/// that it wraps. It does nothing in a Trilinos without Xpetra.
void unwrap_xpetra_objects(Teuchos::ParameterList& user_data);

}  // namespace plinthos
