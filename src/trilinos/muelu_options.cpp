#include "trilinos/muelu_options.hpp"

#include <Teuchos_ParameterList.hpp>

#include <algorithm>
#include <map>
#include <regex>

#include "exec/error.hpp"
#include "trilinos/parameters.hpp"
#include "trilinos/refmaxwell_list.hpp"
#include "trilinos/xpetra_objects.hpp"

namespace plinthos {
namespace {

using Teuchos::ParameterEntry;
using Teuchos::ParameterList;

constexpr const char* smoother_params = "smoother: params";

/// The names in MueLu's and Ifpack2's lists, by the sublist of `Preconditioner` that holds them.
bool is_muelu_name(const std::string& sublist, const std::string& name) {
  static const std::map<std::string, std::regex> names = {
      {"",
       std::regex("(aggregation|aggregate qualities|coarse|combine|debug|emin|filtered matrix|"
                  "interp|linedetection|matrix|matrixmatrix|nullspace|parameterlist|pcoarsen|"
                  "problem|rap|repartition|replicate|restriction|sa|semicoarsen|smoother|"
                  "strength-of-connection|tentative|toggle|transfers?|transpose): .*|level \\d+|"
                  "W cycle start level|export data|fuse prolongation and update|half precision|"
                  "hierarchy label|keep data|matvec params|number of vectors|output filename|"
                  "print (initial|unused) parameters|synchronize factory timers|"
                  "use kokkos refactor|use external multigrid package|xml parameter file")},
      {smoother_params, std::regex("(chebyshev|eigen-analysis|relaxation): .*|timer for apply")},
      {"user data", std::regex("Material|Mdiag|Node Comm|Array<.*|int numDimensions")}};
  return std::regex_match(name, names.at(sublist));
}

/// The values that MueLu takes for a name that Plinthos has too.
bool is_muelu_value(const std::string& name, const ParameterEntry& entry) {
  static const std::map<std::string, std::regex> values = [] {
    const auto any_case = [](const char* words) { return std::regex(words, std::regex::icase); };
    return std::map<std::string, std::regex>{
        {"aggregation: type", any_case("coupled|brick|classical|notay|matlab")},
        {"coarse: max size", any_case("[1-9]\\d*")},
        {"multigrid algorithm",
         any_case("pg|emin|classical|interp|pcoarsen|semicoarsen|combine|replicate|matlab")},
        {"relaxation: type", any_case(".*Gauss-Seidel|Richardson")},
        {"reuse: type", any_case("S|RAP|emin")},
        {"smoother: pre or post", any_case("none")},
        {"smoother: type", any_case("ILUT|RILUK|RBILUK|SCHWARZ|FAST_.*|.*[ _]RELAXATION|HIPTMAIR|"
                                    "LINESMOOTHING.*|TOPOLOGICAL|AGGREGATE|DirectSolver|none")},
        {"verbosity", any_case("test|statistics|interfacetest")}};
  }();
  const auto known = values.find(name);
  return known != values.end() && std::regex_match(text(entry.getAny(false)), known->second);
}

bool is_lacking(const std::string& sublist, const std::string& name, const ParameterEntry& entry) {
  const std::string path = "Preconditioner/" + (sublist.empty() ? "" : sublist + '/') + name;
  switch (judge_entry(path, entry)) {
    case Verdict::bad_value:
      return is_muelu_value(name, entry);
    case Verdict::unknown_name:
      return is_muelu_name(sublist, name);
    default:
      return false;
  }
}

void remove(ParameterList& list, const std::string& name, std::vector<std::string>& removed) {
  const ParameterEntry& entry = list.getEntry(name);
  removed.push_back(entry.isList() ? text("the sublist \"", name, '"')
                                   : text('"', name, "\" = ", std::boolalpha, entry.getAny(false)));
  list.remove(name);
}

void remove_lacking(ParameterList& list, const std::string& sublist,
                    std::vector<std::string>& removed) {
  std::vector<std::string> names;
  for (auto item = list.begin(); item != list.end(); ++item) {
    if (is_lacking(sublist, list.name(item), list.entry(item))) names.push_back(list.name(item));
  }
  for (const std::string& name : names) remove(list, name, removed);
}

/// A smoother's parameters, such as its damping, would not suit the one that takes its place.
void remove_lacking_smoother(ParameterList& amg, std::vector<std::string>& removed) {
  const auto lacks = [](const ParameterList& list, const char* sublist, const char* name) {
    return list.isParameter(name) && is_lacking(sublist, name, list.getEntry(name));
  };
  if (!amg.isSublist(smoother_params)) return;
  ParameterList& params = amg.sublist(smoother_params);
  if (lacks(params, smoother_params, "relaxation: type")) {
    remove(params, "relaxation: type", removed);
  } else if (!lacks(amg, "", "smoother: type")) {
    return;
  }
  if (amg.isParameter("smoother: type")) remove(amg, "smoother: type", removed);
  remove(amg, smoother_params, removed);
}

}  // namespace

std::vector<std::string> remove_lacking_options(ParameterList& list) {
  std::vector<std::string> removed;
  if (!list.isSublist("Preconditioner")) return removed;
  ParameterList& amg = list.sublist("Preconditioner");
  for (const char* name : {"Coordinates", "Nullspace"}) {  // MueLu also looks for these here
    if (!amg.isParameter(name)) continue;
    amg.sublist("user data").setEntry(name, amg.getEntry(name));
    amg.remove(name);
  }
  for (const std::string& name : adopt_refmaxwell_list(amg)) remove(amg, name, removed);
  if (amg.isSublist("user data")) unwrap_xpetra_objects(amg.sublist("user data"));
  remove_lacking_smoother(amg, removed);
  remove_lacking(amg, "", removed);
  for (const char* sublist : {smoother_params, "user data"}) {
    if (amg.isSublist(sublist)) remove_lacking(amg.sublist(sublist), sublist, removed);
  }
  return removed;
}

std::string lacking_warning(const std::vector<std::string>& options) {
  std::string warning =
      "Plinthos lacks these options of MueLu, and makes its own choices. Remove them from the "
      "sublist \"Preconditioner\" to end this warning.\n";
  for (const std::string& option : options) warning += "  " + option + '\n';
  return warning;
}

}  // namespace plinthos
