// The parameters that a solver or preconditioner has been given so far.
#pragma once

#include <Teuchos_ParameterList.hpp>

#include <iosfwd>
#include <string>

#include "solver/option_row.hpp"

namespace plinthos {

struct Configuration {
  /// The defaults.
  Configuration();

  /// This one, with the keys of `changes` replaced. Throws an InputError if they are refused.
  Configuration with(const Teuchos::ParameterList& changes) const;
  /// This one, for a manager whose name fixes its Krylov method, unless that is "auto".
  Configuration with_krylov_method(const std::string& name) const;
  /// Whether the two would build the same preconditioner.
  bool builds_same_as(const Configuration& other) const;

  Teuchos::ParameterList list;
  Settings settings;
  Teuchos::RCP<std::ostream> output;
};

}  // namespace plinthos
