// From a list that was written for MueLu to one with only Plinthos's options.
#pragma once

#include <string>
#include <vector>

#include "policy/options.hpp"

namespace Teuchos {
class ParameterList;
}

namespace plinthos {

/// Takes out of the sublist `Preconditioner` the options of MueLu that Plinthos does not apply, and
/// returns each with its value. What is neither's stays, for read_settings to refuse. `earlier`
/// holds the options that the list is to change.
std::vector<std::string> remove_unapplied_options(Teuchos::ParameterList& list,
                                                  const PreconditionerOptions& earlier = {});

/// The warning that names them.
std::string unapplied_warning(const std::vector<std::string>& options);

}  // namespace plinthos
