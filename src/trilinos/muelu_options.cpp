#include "trilinos/muelu_options.hpp"

#include <Teuchos_ParameterList.hpp>

#include <functional>
#include <regex>

#include "exec/error.hpp"
#include "policy/tuning.hpp"
#include "trilinos/muelu_names.hpp"
#include "trilinos/parameters.hpp"
#include "trilinos/refmaxwell_list.hpp"
#include "trilinos/xpetra_objects.hpp"

namespace plinthos {
namespace {

using Teuchos::ParameterEntry;
using Teuchos::ParameterList;
using Names = std::vector<std::string>;

constexpr const char* smoother_params = "smoother: params";
constexpr const char* insisting = " (slower here; to insist, set \"type\" to AMG)";

/// In lower case, and "" for what is missing.
std::string word_at(const ParameterList& list, const std::string& name) {
  if (!list.isParameter(name) || list.isSublist(name)) return "";
  return lower_case(text(std::boolalpha, list.getEntry(name).getAny(false)));
}

void remove(ParameterList& list, const std::string& name, Names& removed, const char* why = "") {
  if (!list.isParameter(name)) return;
  const ParameterEntry& entry = list.getEntry(name);
  removed.push_back(entry.isList()
                        ? text("the sublist \"", name, '"', why)
                        : text('"', name, "\" = ", std::boolalpha, entry.getAny(false), why));
  list.remove(name);
}

Names names_in(const ParameterList& list) {
  Names names;
  for (auto item = list.begin(); item != list.end(); ++item) names.push_back(list.name(item));
  return names;
}

/// MueLu also looks for the vectors at the top and on level 0, and under names with a type in
/// front.
void gather_user_data(ParameterList& amg) {
  static const std::regex vectors("(\\w*[Vv]ector )?(Coordinates|Nullspace)");
  const auto take_from = [&](ParameterList& list) {
    for (const std::string& name : names_in(list)) {
      std::smatch parts;
      if (!std::regex_match(name, parts, vectors)) continue;
      const ParameterEntry entry = list.getEntry(name);
      list.remove(name);
      amg.sublist("user data").setEntry(parts.str(2), entry);
    }
  };
  if (amg.isParameter("user data") && !amg.isSublist("user data")) return;
  if (amg.isSublist("user data")) take_from(amg.sublist("user data"));
  take_from(amg);
  if (!amg.isSublist("level 0")) return;
  take_from(amg.sublist("level 0"));
  if (amg.sublist("level 0").numParams() == 0) amg.remove("level 0");
}

/// On one level, MueLu's smoother or coarse solver is the whole preconditioner.
void adopt_direct_solver(ParameterList& amg) {
  const std::string type = word_at(amg, "type");
  if (word_at(amg, "max levels") != "1" || !(type.empty() || type == "auto")) return;
  for (const char* name : {"smoother: type", "coarse: type"}) {
    if (!is_direct_solver(word_at(amg, name))) continue;
    amg.remove(name);
    amg.set("type", "direct");
  }
}

/// MueLu checks no other key beside its advanced form, and ML's lists have names of their own.
bool is_in_another_syntax(const ParameterList& amg) {
  return amg.isSublist("Hierarchy") || amg.isParameter("MueLu preconditioner") ||
         word_at(amg, "parameterlist: syntax") == "ml";
}

bool is_lacking(const ParameterList& list, const std::string& sublist, const std::string& name) {
  if (!list.isParameter(name)) return false;
  const std::string path = "Preconditioner/" + (sublist.empty() ? "" : sublist + '/') + name;
  const Verdict verdict = judge_entry(path, list.getEntry(name));
  if (verdict == Verdict::valid) return false;
  if (sublist.empty() && is_in_another_syntax(list)) return true;
  if (verdict == Verdict::bad_value) return is_muelu_value(name, word_at(list, name));
  if (verdict == Verdict::misspelt_name) return false;
  if (const std::string meant = misspelt_muelu_name(name); !meant.empty()) {
    throw InputError(
        text("unknown parameter \"", path, "\": the nearest of MueLu's is \"", meant, '"'));
  }
  return is_muelu_name(sublist, name);
}

void remove_lacking(ParameterList& list, const std::string& sublist, Names& removed) {
  const ParameterList given = list;
  for (const std::string& name : names_in(given)) {
    if (is_lacking(given, sublist, name)) remove(list, name, removed);
  }
}

/// A smoother's parameters, such as its damping, would not suit the one that takes its place.
void remove_smoother(ParameterList& amg, Names& removed, const char* why = "") {
  for (const char* name :
       {"smoother: type", smoother_params, "smoother: pre sweeps", "smoother: post sweeps"})
    remove(amg, name, removed, why);
}

void remove_lacking_smoother(ParameterList& amg, Names& removed) {
  if (is_lacking(amg, "", "smoother: type")) return remove_smoother(amg, removed);
  if (!amg.isSublist(smoother_params)) return;
  ParameterList& params = amg.sublist(smoother_params);
  // Ifpack2's Chebyshev does not read these, which here would replace its degree or itself.
  const bool is_chebyshev = word_at(amg, "smoother: type") == "chebyshev";
  for (const std::string& name : is_chebyshev ? names_in(params) : Names()) {
    const bool is_set = !is_automatic(word_at(params, name));
    if (is_set && name.rfind("relaxation: ", 0) == 0) remove(params, name, removed);
  }
  if (!is_lacking(params, smoother_params, "relaxation: type")) return;
  remove(params, "relaxation: type", removed);
  remove_smoother(amg, removed);
}

void remove_costly(ParameterList& list, const PreconditionerOptions& earlier, Names& removed) {
  ParameterList& amg = list.sublist("Preconditioner");
  PreconditionerOptions options = read_settings(list).preconditioner;
  if (!amg.isParameter("type")) options.type = earlier.type;
  if (!amg.isParameter("fall back")) options.falls_back = earlier.falls_back;
  for (const Tuning costly : costly_tuning(options)) {
    costly == Tuning::smoother ? remove_smoother(amg, removed, insisting)
                               : remove(amg, key_of(costly), removed, insisting);
  }
}

}  // namespace

Names remove_unapplied_options(ParameterList& list, const PreconditionerOptions& earlier) {
  Names removed;
  if (!list.isSublist("Preconditioner")) return removed;
  ParameterList& amg = list.sublist("Preconditioner");
  gather_user_data(amg);
  for (const std::string& name : adopt_refmaxwell_list(amg)) remove(amg, name, removed);
  if (amg.isSublist("user data")) unwrap_xpetra_objects(amg.sublist("user data"));
  adopt_direct_solver(amg);
  remove_lacking_smoother(amg, removed);
  remove_lacking(amg, "", removed);
  for (const char* sublist : {smoother_params, "user data"}) {
    if (amg.isSublist(sublist)) remove_lacking(amg.sublist(sublist), sublist, removed);
  }
  // An option that only MueLu has shows that the rest was tuned for MueLu too.
  if (!removed.empty()) remove_costly(list, earlier, removed);
  return removed;
}

std::string unapplied_warning(const Names& options) {
  std::string warning =
      "Plinthos lacks these options of MueLu, or is faster without them. They are not applied, and "
      "it makes its own choices. Remove them to end this warning.\n";
  for (const std::string& option : options) warning += "  " + option + '\n';
  return warning;
}

}  // namespace plinthos
