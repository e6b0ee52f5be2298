// What a list that was written for MueLu may hold, beyond the option table.
#pragma once

#include <string>
#include <vector>

namespace Teuchos {
class ParameterList;
}

namespace plinthos {

/// Takes MueLu's options that Plinthos lacks out of the sublist `Preconditioner`, and returns each
/// with its value. What is neither's stays, for read_settings to refuse.
std::vector<std::string> remove_lacking_options(Teuchos::ParameterList& list);

/// The warning that names them.
std::string lacking_warning(const std::vector<std::string>& options);

}  // namespace plinthos
