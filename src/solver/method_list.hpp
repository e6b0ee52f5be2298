// A method as a nested parameter list, and back. docs/composing.md describes the list.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "solver/option_row.hpp"

namespace plinthos {

/// Values by their paths, which are their sublists and their name joined by '/'.
using OptionList = std::vector<std::pair<std::string, OptionValue>>;

/// The sublist that holds a method.
constexpr const char* method_path = "Preconditioner/method";

/// Every setting of the method, under method_path, with each sublist's together.
OptionList to_list(const Method& method);

/// From entries that all lie under method_path, if there are any. What they leave out has the
/// default of method/method.hpp. Throws an InputError for an unknown path or a bad value.
OptionalMethod read_method(const OptionList& entries);

}  // namespace plinthos
