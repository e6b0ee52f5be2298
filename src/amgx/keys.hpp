// The keys of AMGX's configurations.
#pragma once

#include <string>
#include <variant>

namespace plinthos::amgx {

/// A number, or a name or a path.
using Value = std::variant<double, std::string>;

/// The value that `word` spells for this key. Throws an InputError for an unknown key or a value
/// outside its range. Keys that tune what Plinthos does not have take any value.
Value parse_value(const std::string& key, const std::string& word);

/// AMGX's default for a key that Plinthos acts on.
const Value& default_value(const std::string& key);

/// Whether the key names a solver, and so may open a scope.
bool names_solver(const std::string& key);

}  // namespace plinthos::amgx
