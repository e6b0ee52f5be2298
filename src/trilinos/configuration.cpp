#include "trilinos/configuration.hpp"

#include <Teuchos_FancyOStream.hpp>

#include <iostream>

#include "exec/error.hpp"
#include "trilinos/parameters.hpp"

namespace plinthos {
namespace {

using Teuchos::RCP;

RCP<std::ostream> output_stream(const Teuchos::ParameterList& list) {
  const std::string key = "Output Stream";
  if (!list.isParameter(key)) return Teuchos::rcpFromRef(std::cout);
  if (list.isType<RCP<std::ostream>>(key)) return list.get<RCP<std::ostream>>(key);
  if (list.isType<RCP<Teuchos::FancyOStream>>(key))
    return list.get<RCP<Teuchos::FancyOStream>>(key);
  throw InputError("parameter \"Output Stream\" must be a Teuchos::RCP<std::ostream>");
}

}  // namespace

Configuration::Configuration() : list(valid_parameters()), output(output_stream(list)) {}

Configuration Configuration::with(const Teuchos::ParameterList& changes) const {
  read_settings(changes);  // before merging, which has errors of its own for a misplaced sublist
  Configuration next = *this;
  next.list.setParameters(changes);
  next.settings = read_settings(next.list);
  next.output = output_stream(next.list);
  return next;
}

Configuration Configuration::with_krylov_method(const std::string& name) const {
  Configuration fixed = with(Teuchos::ParameterList().set("Krylov Method", name));
  if (fixed.settings.krylov.method == KrylovMethod::automatic) return *this;
  const KrylovMethod asked = settings.krylov.method;
  if (asked == KrylovMethod::automatic || asked == fixed.settings.krylov.method) return fixed;
  throw InputError(text("parameter \"Krylov Method\" contradicts the solver's name, \"Plinthos ",
                        name, "\": remove it, or create the solver \"Plinthos\""));
}

bool Configuration::builds_same_as(const Configuration& other) const {
  const auto same = [&](const char* name) {
    Teuchos::ParameterList mine = list.sublist(name);
    Teuchos::ParameterList theirs = other.list.sublist(name);
    // It is chosen for each solve, and a change must not throw away what it asks to keep.
    for (auto* sublist : {&mine, &theirs}) sublist->remove("reuse: type", false);
    return Teuchos::haveSameValues(mine, theirs);
  };
  return settings.backend == other.settings.backend && same("Storage") && same("Preconditioner");
}

}  // namespace plinthos
