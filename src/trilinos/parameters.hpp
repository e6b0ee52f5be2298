// From Teuchos's parameter lists to the rows of the option table.
#pragma once

#include <string>

#include "solver/option_row.hpp"

namespace Teuchos {
class ParameterList;
}

namespace plinthos {

/// Throws an InputError for an unknown key or a bad value.
Settings read_settings(const Teuchos::ParameterList& list);

/// The engine's options from an XML file. An InputError names the file.
Options read_xml_options(const std::string& path);

/// Every row with its default and help.
const Teuchos::ParameterList& valid_parameters();

/// `list`, with each key that does not belong at the top moved into the sublist `Preconditioner`.
/// A preconditioner thus takes a solver's list, or a flat one as MueLu does.
Teuchos::ParameterList as_solver_list(const Teuchos::ParameterList& list);

}  // namespace plinthos
