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

/// The number, bool or string in an entry. Throws an InputError for any other type.
OptionValue value_of(const Teuchos::ParameterEntry& entry, const std::string& path);

/// The sublists whose readers check their content.
inline constexpr const char* status_tests = "User Status Tests";
inline constexpr const char* orthogonalization_list = "Orthogonalization Parameters";

}  // namespace plinthos
