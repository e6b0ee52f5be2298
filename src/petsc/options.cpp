#include "petsc/options.hpp"

#include <algorithm>
#include <regex>
#include <set>

#include "solver/option_table.hpp"

namespace plinthos::petsc {
namespace {

/// PETSc's own options say these things.
const std::set<std::string> left_to_petsc{"Convergence Tolerance",     "Maximum Iterations",
                                          "Maximum Restarts",          "Implicit Residual Scaling",
                                          "Explicit Residual Scaling", "Residual Norm",
                                          "Assume Unchanged Matrix",   "Verbosity",
                                          "Output Frequency"};

std::string name_of(const OptionRow& row) {
  static const std::regex between_words("[^a-z0-9]+");
  const std::string key = lower_case(row.path.substr(row.path.rfind('/') + 1));
  return "-plinthos_" + std::regex_replace(key, between_words, "_");
}

}  // namespace

void read_options(const OptionSource& source, Settings& settings) {
  for (const OptionRow& row : option_table()) {
    if (left_to_petsc.count(row.path) != 0) continue;
    const std::string name = name_of(row);
    std::optional<std::string> value = source(name, row);
    if (!value) continue;
    std::replace(value->begin(), value->end(), '_', ' ');
    try {
      row.set(settings, value->empty() ? "true" : *value);
    } catch (const InputError& error) {
      throw InputError(text(name, ": ", error.what()));
    }
  }
}

}  // namespace plinthos::petsc
