// The coordinates and near-nullspace in the sublist `Preconditioner/user data`.
#pragma once

#include <Teuchos_ParameterList.hpp>

#include <string>

#include "exec/error.hpp"
#include "sparse/input.hpp"
#include "trilinos/tpetra_types.hpp"

namespace plinthos {

template <class Map>
struct UserData {
  using Vectors = MultiVector<Map>;

  RCP<const Vectors> coordinates;
  RCP<const Vectors> nullspace;

  UserData() = default;
  /// `list` has the sublist `Preconditioner`.
  explicit UserData(const Teuchos::ParameterList& list) {
    const Teuchos::ParameterList& amg = list.sublist("Preconditioner");
    if (!amg.isSublist("user data")) return;
    coordinates = find(amg.sublist("user data"), "Coordinates");
    nullspace = find(amg.sublist("user data"), "Nullspace");
  }

 private:
  static RCP<const Vectors> find(const Teuchos::ParameterList& data, const std::string& name) {
    if (!data.isParameter(name)) return Teuchos::null;
    if (data.isType<RCP<Vectors>>(name)) return data.get<RCP<Vectors>>(name);
    if (data.isType<RCP<const Vectors>>(name)) return data.get<RCP<const Vectors>>(name);
    throw InputError(text("parameter \"Preconditioner/user data/", name,
                          "\" must be a Teuchos::RCP<Tpetra::MultiVector> of the matrix's types, "
                          "set from C++"));
  }
};

/// Describes `vectors`, after replacing them by a copy if their columns are unevenly spaced.
template <class Vectors>
ColumnsInput columns_input(RCP<const Vectors>& vectors) {
  if (vectors.is_null()) return {};
  if (!vectors->isConstantStride()) vectors = Teuchos::rcp(new Vectors(*vectors, Teuchos::Copy));
  const auto view = vectors->getLocalViewHost(Tpetra::Access::ReadOnly);
  return {view.data(), static_cast<Size>(vectors->getLocalLength()),
          static_cast<int>(vectors->getNumVectors()), static_cast<Size>(view.stride(1))};
}

}  // namespace plinthos
