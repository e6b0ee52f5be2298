// From Teuchos's parameter lists to the rows of the option table.
#pragma once

#include <string>

#include "solver/option_row.hpp"

namespace Teuchos {
class ParameterEntry;
class ParameterList;
}  // namespace Teuchos

namespace plinthos {

/// Throws an InputError for an unknown key or a bad value.
Settings read_settings(const Teuchos::ParameterList& list);

enum class Verdict { valid, bad_value, misspelt_name, unknown_name };
/// What read_settings makes of one entry, by its sublists and name joined by '/'.
Verdict judge_entry(const std::string& path, const Teuchos::ParameterEntry& entry);

/// Every row with its default and help.
const Teuchos::ParameterList& valid_parameters();

/// `list`, with each key that does not belong at the top moved into the sublist `Preconditioner`.
/// A preconditioner thus takes a solver's list, or a flat one as MueLu does.
Teuchos::ParameterList as_solver_list(const Teuchos::ParameterList& list);

}  // namespace plinthos
