// The parameters that a solver or preconditioner has been given so far.
#pragma once

#include <Teuchos_ParameterList.hpp>

#include <iosfwd>
#include <map>
#include <memory>
#include <string>

#include "solver/option_row.hpp"

namespace plinthos {

struct Configuration {
  /// The defaults.
  Configuration();

  /// This one, with the keys of `given` replaced, which may be a flat list. Throws an InputError if
  /// they are refused.
  Configuration with(const Teuchos::ParameterList& given) const;
  /// This one, for a manager whose name fixes its Krylov method, unless that is "auto".
  Configuration with_krylov_method(const std::string& name) const;
  /// Every key, with its default where none was given.
  Teuchos::ParameterList current() const;
  /// Whether the two would build the same preconditioner.
  bool builds_same_as(const Configuration& other) const;
  /// Whether the sublist `User Status Tests` holds any.
  bool has_status_tests() const;
  /// Names the options of MueLu that are not applied, each once, whatever the verbosity.
  void warn(bool is_root);

  std::shared_ptr<const Teuchos::ParameterList> list;  ///< as given; shared, as copies are slow
  Settings settings;
  Teuchos::RCP<std::ostream> output;
  std::string timer_label = "Plinthos";
  std::map<std::string, bool> unapplied;  ///< those options, and whether each has been named
};

}  // namespace plinthos
