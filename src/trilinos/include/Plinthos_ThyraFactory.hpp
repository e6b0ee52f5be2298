// What the two factories for Thyra share: their parameter list, and the operators they take.
#pragma once

#include <Teuchos_ParameterList.hpp>
#include <Teuchos_VerboseObjectParameterListHelpers.hpp>
#include <Thyra_LinearOpSourceBase.hpp>
#include <Tpetra_CrsMatrix.hpp>

#include <utility>

#include "Plinthos_Details.hpp"
#include "Plinthos_ThyraMatrix.hpp"

namespace Plinthos::Details {

/// `Base` is one of Thyra's kinds of factory.
template <class Base, class Scalar, class LO, class GO, class Node>
class ThyraFactory : public Base {
 public:
  using matrix_type = ThyraMatrix<Scalar, LO, GO, Node>;

  bool isCompatible(const Thyra::LinearOpSourceBase<Scalar>& source) const override {
    return matrix_type::takes(*source.getOp());
  }

  /// Stratimikos leaves the validation of a type's sublist to its factory.
  void setParameterList(const Teuchos::RCP<Teuchos::ParameterList>& list) override {
    Teuchos::ParameterList own = *list;
    if (own.isSublist(verbose_object)) {
      Teuchos::readVerboseObjectSublist(&own, this);
      own.remove(verbose_object);
    }
    unwrap_operators(own);
    parameters_ = checkedSolverList(own);
    given_ = list;
  }
  Teuchos::RCP<Teuchos::ParameterList> getNonconstParameterList() override { return given_; }
  Teuchos::RCP<const Teuchos::ParameterList> getParameterList() const override { return given_; }
  Teuchos::RCP<Teuchos::ParameterList> unsetParameterList() override {
    return std::exchange(given_, Teuchos::null);
  }
  Teuchos::RCP<const Teuchos::ParameterList> getValidParameters() const override {
    static const auto valid = [] {
      const auto list = Teuchos::parameterList(validParameters());
      Teuchos::setupVerboseObjectSublist(list.get());
      return list;
    }();
    return valid;
  }

 protected:
  /// With `fills_in`, every key, so that nothing lingers of the list that an object had before.
  Teuchos::ParameterList parameters(bool fills_in) const {
    if (!fills_in) return parameters_;
    return Teuchos::ParameterList(validParameters()).setParameters(parameters_);
  }

 private:
  static constexpr const char* verbose_object = "VerboseObject";

  using thyra_operator = Thyra::LinearOpBase<Scalar>;

  /// A list for Stratimikos's MueLuRefMaxwell may hold its matrices as Thyra's operators.
  static void unwrap_operators(Teuchos::ParameterList& list) {
    using Teuchos::RCP;
    for (auto item = list.begin(); item != list.end(); ++item) {
      Teuchos::ParameterEntry& entry = list.getEntry(list.name(item));
      if (entry.isList()) unwrap_operators(Teuchos::getValue<Teuchos::ParameterList>(entry));
      RCP<const thyra_operator> held;
      if (entry.isType<RCP<thyra_operator>>()) held = Teuchos::getValue<RCP<thyra_operator>>(entry);
      if (entry.isType<RCP<const thyra_operator>>())
        held = Teuchos::getValue<RCP<const thyra_operator>>(entry);
      if (held.is_null()) continue;
      const auto matrix =
          matrix_type::template held_by<Tpetra::CrsMatrix<Scalar, LO, GO, Node>>(*held);
      if (!matrix.is_null()) entry.setValue(matrix);
    }
  }

  Teuchos::RCP<Teuchos::ParameterList> given_;
  Teuchos::ParameterList parameters_;
};

}  // namespace Plinthos::Details
