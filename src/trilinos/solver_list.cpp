#include "trilinos/solver_list.hpp"

#include <Teuchos_ParameterList.hpp>

#include <cctype>

#include "exec/error.hpp"
#include "trilinos/list_file.hpp"
#include "trilinos/muelu_names.hpp"
#include "trilinos/refmaxwell_list.hpp"

namespace plinthos {
namespace {

using Teuchos::ParameterEntry;
using Teuchos::ParameterList;

/// Belos's keys start with a capital, and few of MueLu's do.
bool is_preconditioners(const std::string& name, const ParameterList& list) {
  const bool is_mls = name.rfind("ML ", 0) == 0 || name == "PDE equations";
  return std::islower(static_cast<unsigned char>(name[0])) != 0 || name == "Coordinates" ||
         name == "Nullspace" || is_muelu_name("", name) || is_refmaxwell_matrix(name) ||
         (is_mls && list.isParameter("parameterlist: syntax"));
}

/// As setParameters, but a default that Teuchos has filled in replaces nothing.
void merge(ParameterList& list, const std::string& name, const ParameterEntry& entry) {
  if (entry.isList() && list.isSublist(name)) {
    const auto& inner = Teuchos::getValue<ParameterList>(entry);
    for (auto item = inner.begin(); item != inner.end(); ++item)
      merge(list.sublist(name), inner.name(item), inner.entry(item));
  } else if (!entry.isDefault() || !list.isParameter(name)) {
    list.setEntry(name, entry);
  }
}

ParameterList nested(const ParameterList& list) {
  ParameterList top;
  ParameterList flat;
  for (auto item = list.begin(); item != list.end(); ++item)
    (is_preconditioners(list.name(item), list) ? flat : top)
        .setEntry(list.name(item), list.entry(item));
  if (flat.numParams() == 0) return top;
  if (top.isParameter("Preconditioner") && !top.isSublist("Preconditioner"))
    throw InputError("\"Preconditioner\" must be a sublist");
  merge(top, "Preconditioner", ParameterEntry(flat));
  return top;
}

}  // namespace

ParameterList as_solver_list(const ParameterList& list) {
  const std::string key = "xml parameter file";
  ParameterList top = nested(list);
  if (!top.isSublist("Preconditioner") || !top.sublist("Preconditioner").isParameter(key))
    return top;
  ParameterList& amg = top.sublist("Preconditioner");
  if (!amg.isType<std::string>(key)) throw InputError(text('"', key, "\" must be a string"));
  const std::string path = amg.get<std::string>(key);
  const ParameterList file = path.empty() ? ParameterList() : nested(read_list_file(path));
  for (auto item = file.begin(); item != file.end(); ++item)
    merge(top, file.name(item), file.entry(item));
  if (top.isSublist("Preconditioner")) top.sublist("Preconditioner").remove(key);
  return top;
}

}  // namespace plinthos
