#include "trilinos/xpetra_objects.hpp"

#include <Teuchos_ParameterList.hpp>

#ifdef PLINTHOS_HAS_XPETRA
#include <Xpetra_CrsMatrixWrap.hpp>
#include <Xpetra_TpetraCrsMatrix.hpp>
#include <Xpetra_TpetraMultiVector.hpp>
#include <Xpetra_Vector.hpp>

namespace plinthos {
namespace {

using Teuchos::ParameterEntry;
using Teuchos::RCP;

template <template <class, class, class, class> class Class>
using OfDefaultTypes = Class<double, Tpetra::Map<>::local_ordinal_type,
                             Tpetra::Map<>::global_ordinal_type, Tpetra::Map<>::node_type>;

/// Null unless the entry points to a Base that is a Derived.
template <class Derived, class Base>
RCP<const Derived> held_as(const ParameterEntry& entry) {
  RCP<const Base> held;
  if (entry.isType<RCP<Base>>()) held = Teuchos::getValue<RCP<Base>>(entry);
  if (entry.isType<RCP<const Base>>()) held = Teuchos::getValue<RCP<const Base>>(entry);
  return Teuchos::rcp_dynamic_cast<const Derived>(held);
}

void unwrap(ParameterEntry& entry) {
  using Vectors = OfDefaultTypes<Xpetra::TpetraMultiVector>;
  auto vectors = held_as<Vectors, OfDefaultTypes<Xpetra::MultiVector>>(entry);
  if (vectors.is_null()) vectors = held_as<Vectors, OfDefaultTypes<Xpetra::Vector>>(entry);
  if (!vectors.is_null()) return entry.setValue(vectors->getTpetra_MultiVector());

  const auto wrapper =
      held_as<OfDefaultTypes<Xpetra::CrsMatrixWrap>, OfDefaultTypes<Xpetra::Matrix>>(entry);
  if (wrapper.is_null()) return;
  const auto matrix = Teuchos::rcp_dynamic_cast<const OfDefaultTypes<Xpetra::TpetraCrsMatrix>>(
      wrapper->getCrsMatrix());
  if (!matrix.is_null()) entry.setValue(matrix->getTpetra_CrsMatrix());
}

}  // namespace

void unwrap_xpetra_objects(Teuchos::ParameterList& user_data) {
  for (auto item = user_data.begin(); item != user_data.end(); ++item)
    unwrap(user_data.getEntry(user_data.name(item)));
}

}  // namespace plinthos
#else
void plinthos::unwrap_xpetra_objects(Teuchos::ParameterList& /*user_data*/) {}
#endif
