#include "trilinos/configuration.hpp"

#include <Teuchos_FancyOStream.hpp>

#include <iostream>

#include "exec/error.hpp"
#include "trilinos/muelu_options.hpp"
#include "trilinos/parameters.hpp"
#include "trilinos/solver_list.hpp"
#include "trilinos/valid_list.hpp"

namespace plinthos {
namespace {

using Teuchos::RCP;

RCP<std::ostream> output_stream(const Teuchos::ParameterList& list) {
  const std::string key = "Output Stream";
  if (!list.isParameter(key) ||
      (list.isType<std::string>(key) && list.get<std::string>(key) == standard_output))
    return Teuchos::rcpFromRef(std::cout);
  if (list.isType<RCP<std::ostream>>(key)) return list.get<RCP<std::ostream>>(key);
  if (list.isType<RCP<Teuchos::FancyOStream>>(key))
    return list.get<RCP<Teuchos::FancyOStream>>(key);
  throw InputError("parameter \"Output Stream\" must be a Teuchos::RCP<std::ostream>");
}

std::string label_of(const Teuchos::ParameterList& list, const std::string& otherwise) {
  const std::string key = "Timer Label";
  if (!list.isParameter(key)) return otherwise;
  if (list.isType<std::string>(key)) return list.get<std::string>(key);
  throw InputError("parameter \"Timer Label\" must be a string");
}

}  // namespace

Configuration::Configuration()
    : list(std::make_shared<Teuchos::ParameterList>()), output(output_stream(*list)) {}

Teuchos::ParameterList Configuration::current() const {
  return Teuchos::ParameterList(valid_parameters()).setParameters(*list);
}

Configuration Configuration::with(const Teuchos::ParameterList& given) const {
  if (given.numParams() == 0) return *this;
  Teuchos::ParameterList changes = as_solver_list(given);
  const std::vector<std::string> removed =
      remove_unapplied_options(changes, settings.preconditioner);
  // Before merging, which has errors of its own for a misplaced sublist.
  const Settings read = read_settings(changes);
  Configuration next = *this;
  const auto merged = std::make_shared<Teuchos::ParameterList>(*list);
  // A method is replaced whole, since the keys of one type mean nothing to another.
  if (read.preconditioner.method) merged->sublist("Preconditioner").remove("method", false);
  if (changes.isSublist(status_tests)) merged->remove(status_tests, false);  // and so are these
  merged->setParameters(changes);
  next.list = merged;
  next.settings = read_settings(*merged);
  next.output = output_stream(*merged);
  next.timer_label = label_of(changes, timer_label);
  for (const std::string& option : removed) next.unapplied.emplace(option, false);
  return next;
}

Configuration Configuration::with_krylov_method(const std::string& name) const {
  if (name == "auto") return *this;
  Configuration fixed = with(Teuchos::ParameterList().set("Krylov Method", name));
  if (fixed.settings.krylov.method == KrylovMethod::automatic) return *this;
  const KrylovMethod asked = settings.krylov.method;
  if (asked == KrylovMethod::automatic || asked == fixed.settings.krylov.method) return fixed;
  throw InputError(text("parameter \"Krylov Method\" contradicts the solver's name, \"Plinthos ",
                        name, "\": remove it, or create the solver \"Plinthos\""));
}

bool Configuration::builds_same_as(const Configuration& other) const {
  if (list == other.list) return true;
  const Teuchos::ParameterList lists[] = {current(), other.current()};
  const auto same = [&](const char* name) {
    Teuchos::ParameterList mine = lists[0].sublist(name);
    Teuchos::ParameterList theirs = lists[1].sublist(name);
    // It is chosen for each solve, and a change must not throw away what it asks to keep.
    for (auto* sublist : {&mine, &theirs}) sublist->remove("reuse: type", false);
    return Teuchos::haveSameValues(mine, theirs);
  };
  return settings.backend == other.settings.backend && same("Storage") && same("Preconditioner");
}

bool Configuration::has_status_tests() const {
  return list->isSublist(status_tests) && list->sublist(status_tests).numParams() > 0;
}

void Configuration::warn(bool is_root) {
  std::vector<std::string> options;
  for (auto& [option, is_named] : unapplied) {
    if (!std::exchange(is_named, true)) options.push_back(option);
  }
  if (!options.empty() && is_root && !output.is_null())
    *output << unapplied_warning(options) << std::flush;
}

}  // namespace plinthos
