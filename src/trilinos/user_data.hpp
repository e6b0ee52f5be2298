// The coordinates, near-nullspace and matrices in the sublist `Preconditioner/user data`.
#pragma once

#include <Teuchos_ParameterList.hpp>

#include <string>

#include "exec/error.hpp"
#include "sparse/input.hpp"
#include "trilinos/device_views.hpp"

namespace plinthos {

template <class Map>
struct UserData {
  using Vectors = MultiVector<Map>;
  using Matrices = Teuchos::Array<RCP<const CrsMatrix<Map>>>;

  RCP<const Vectors> coordinates;
  RCP<const Vectors> nullspace;
  Matrices prolongators;
  Matrices restrictors;
  RCP<const CrsMatrix<Map>> gradient;
  RCP<const CrsMatrix<Map>> curl;
  RCP<const Vectors> fields;
  RCP<const CrsMatrix<Map>> schur;

  UserData() = default;
  explicit UserData(const Teuchos::ParameterList& list) {
    if (!list.isSublist("Preconditioner")) return;
    const Teuchos::ParameterList& amg = list.sublist("Preconditioner");
    if (!amg.isSublist("user data")) return;
    coordinates = find(amg.sublist("user data"), "Coordinates");
    nullspace = find(amg.sublist("user data"), "Nullspace");
    prolongators = find_matrices(amg.sublist("user data"), "Prolongators");
    restrictors = find_matrices(amg.sublist("user data"), "Restrictors");
    gradient = find_matrix(amg.sublist("user data"), "D0");
    curl = find_matrix(amg.sublist("user data"), "D1");
    fields = find(amg.sublist("user data"), "Fields");
    schur = find_matrix(amg.sublist("user data"), "Schur Approximation");
  }

 private:
  static RCP<const Vectors> find(const Teuchos::ParameterList& data, const std::string& name) {
    using Vector = TpetraClass<Tpetra::Vector, Map>;
    if (data.isType<RCP<Vector>>(name) || data.isType<RCP<const Vector>>(name))
      return find_object<Vector>(data, name, "Vector");
    return find_object<Vectors>(data, name, "MultiVector");
  }

  static RCP<const CrsMatrix<Map>> find_matrix(const Teuchos::ParameterList& data,
                                               const std::string& name) {
    return find_object<CrsMatrix<Map>>(data, name, "CrsMatrix");
  }

  template <class Object>
  static RCP<const Object> find_object(const Teuchos::ParameterList& data, const std::string& name,
                                       const char* type) {
    if (!data.isParameter(name)) return Teuchos::null;
    if (data.isType<RCP<Object>>(name)) return data.get<RCP<Object>>(name);
    if (data.isType<RCP<const Object>>(name)) return data.get<RCP<const Object>>(name);
    throw InputError(text("parameter \"Preconditioner/user data/", name,
                          "\" must be a Teuchos::RCP<Tpetra::", type,
                          "> of the matrix's types, "
                          "set from C++"));
  }

  static Matrices find_matrices(const Teuchos::ParameterList& data, const std::string& name) {
    if (!data.isParameter(name)) return {};
    if (data.isType<Matrices>(name)) return data.get<Matrices>(name);
    throw InputError(text("parameter \"Preconditioner/user data/", name,
                          "\" must be a Teuchos::Array<Teuchos::RCP<const Tpetra::CrsMatrix>>: "
                          "let Plinthos::importHierarchy set it"));
  }
};

/// Describes `vectors`, after replacing them by a copy if their columns are unevenly spaced.
template <class Vectors>
ColumnsInput columns_input(RCP<const Vectors>& vectors, Location location) {
  if (vectors.is_null() || vectors->getNumVectors() == 0) return {};
  if (!vectors->isConstantStride()) vectors = Teuchos::rcp(new Vectors(*vectors, Teuchos::Copy));
  return {read_column(*vectors, 0, location), static_cast<Size>(vectors->getLocalLength()),
          static_cast<int>(vectors->getNumVectors()), static_cast<Size>(vectors->getStride())};
}

}  // namespace plinthos
