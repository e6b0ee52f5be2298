// What the two factories for Thyra share: their parameter list, and the way to Tpetra's matrix.
#pragma once

#include <Teuchos_ParameterList.hpp>
#include <Teuchos_VerboseObjectParameterListHelpers.hpp>
#include <Thyra_LinearOpSourceBase.hpp>
#include <Thyra_TpetraThyraWrappers.hpp>
#include <Tpetra_RowMatrix.hpp>

#include <utility>

#include "Plinthos_Details.hpp"

namespace Plinthos::Details {

/// `Base` is one of Thyra's kinds of factory.
template <class Base, class Scalar, class LO, class GO, class Node>
class ThyraFactory : public Base {
 public:
  using row_matrix_type = Tpetra::RowMatrix<Scalar, LO, GO, Node>;

  bool isCompatible(const Thyra::LinearOpSourceBase<Scalar>& source) const override {
    return !find_matrix(source).is_null();
  }

  /// Stratimikos leaves the validation of a type's sublist to its factory.
  void setParameterList(const Teuchos::RCP<Teuchos::ParameterList>& list) override {
    Teuchos::ParameterList own = *list;
    if (own.isSublist(verbose_object)) {
      Teuchos::readVerboseObjectSublist(&own, this);
      own.remove(verbose_object);
    }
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
  static Teuchos::RCP<const row_matrix_type> matrix_of(
      const Thyra::LinearOpSourceBase<Scalar>& source) {
    if (const auto matrix = find_matrix(source); !matrix.is_null()) return matrix;
    refuse("Plinthos needs a Thyra::TpetraLinearOp that holds a Tpetra::RowMatrix, but was given " +
           source.getOp()->description());
  }

  /// With `fills_in`, every key, so that nothing lingers of the list that an object had before.
  Teuchos::ParameterList parameters(bool fills_in) const {
    if (!fills_in) return parameters_;
    return Teuchos::ParameterList(validParameters()).setParameters(parameters_);
  }

 private:
  static constexpr const char* verbose_object = "VerboseObject";

  static Teuchos::RCP<const row_matrix_type> find_matrix(
      const Thyra::LinearOpSourceBase<Scalar>& source) {
    using Wrapper = Thyra::TpetraLinearOp<Scalar, LO, GO, Node>;
    const auto* wrapper = dynamic_cast<const Wrapper*>(source.getOp().get());
    if (wrapper == nullptr) return Teuchos::null;
    return Teuchos::rcp_dynamic_cast<const row_matrix_type>(wrapper->getConstTpetraOperator());
  }

  Teuchos::RCP<Teuchos::ParameterList> given_;
  Teuchos::ParameterList parameters_;
};

}  // namespace Plinthos::Details
