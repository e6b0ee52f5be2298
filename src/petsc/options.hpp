// The option table in PETSc's database: "coarse: max size" is -plinthos_coarse_max_size.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "petsc/calls.hpp"
#include "solver/option_row.hpp"

namespace plinthos::petsc {

/// Gives the value of the option with this name, if it is set.
using OptionSource =
    std::function<std::optional<std::string>(const std::string& name, const OptionRow& row)>;

void read_options(const OptionSource& source, Settings& settings);

/// From the context that PETSc gives to `setfromoptions`, which lists them for -help too. Its type
/// changes between versions, and PETSc's macros know it by its name.
template <class Context>
void read_database(Context PetscOptionsObject, Settings& settings) {
  const auto source = [&](const std::string& name,
                          const OptionRow& row) -> std::optional<std::string> {
    std::string value(256, '\0');
    PetscBool is_set = PETSC_FALSE;
    const std::string help = row.help + " It takes: " + row.range;
    const std::string usual = to_string(row.default_value);
    check(PetscOptionsString(name.c_str(), help.c_str(), nullptr, usual.c_str(), value.data(),
                             value.size(), &is_set));
    if (is_set == PETSC_FALSE) return {};
    return value.substr(0, value.find('\0'));
  };
  read_options(source, settings);
}

}  // namespace plinthos::petsc
