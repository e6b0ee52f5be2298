#include "trilinos/parameters.hpp"

#include <BelosTypes.hpp>
#include <Teuchos_ParameterList.hpp>

#include <algorithm>
#include <cstdint>
#include <map>

#include "exec/error.hpp"
#include "solver/method_list.hpp"
#include "solver/option_table.hpp"

namespace plinthos {
namespace {

using Teuchos::ParameterEntry;
using Teuchos::ParameterList;

/// Keys outside the table: the ignored ones, and objects, whose types their readers check.
std::vector<std::string> other_paths() {
  std::vector<std::string> paths = {"Output Stream", "Timer Label", "User Status Tests Combo Type"};
  for (const auto& [name, value] : ignored_keys()) paths.push_back(name);
  for (const char* name : {"Coordinates", "Nullspace", "Prolongators", "Restrictors", "D0", "D1",
                           "Fields", "Schur Approximation"}) {
    paths.push_back(text("Preconditioner/user data/", name));
  }
  return paths;
}

bool contains(const std::vector<std::string>& paths, const std::string& path) {
  return std::find(paths.begin(), paths.end(), path) != paths.end();
}

std::string last_name(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

struct Vocabulary {
  std::vector<std::string> keys = other_paths();
  std::vector<std::string> sublists = {status_tests, orthogonalization_list, method_path};

  Vocabulary() {
    for (const OptionRow& row : option_table()) keys.push_back(row.path);
    for (const std::string& key : keys) {
      for (auto end = key.find('/'); end != std::string::npos; end = key.find('/', end + 1)) {
        sublists.push_back(key.substr(0, end));
      }
    }
  }
};

const Vocabulary& vocabulary() {
  static const Vocabulary known;
  return known;
}

/// Names are compared without their sublists, so that a key in the wrong place is shown its own.
/// A tie goes to the sublist `prefix`.
std::string nearest_path(const std::string& prefix, const std::string& name,
                         std::vector<std::string> paths) {
  std::stable_partition(paths.begin(), paths.end(),
                        [&](const std::string& path) { return path == prefix + last_name(path); });
  std::vector<std::string> names(paths.size());
  std::transform(paths.begin(), paths.end(), names.begin(), last_name);
  const auto exact = std::find(names.begin(), names.end(), name);
  return paths[exact != names.end() ? exact - names.begin() : nearest(name, names)];
}

/// Gathers the entries of `list` by path, and refuses those that have no meaning.
void gather(const ParameterList& list, const std::string& prefix, const Vocabulary& known,
            std::map<std::string, const ParameterEntry*>& entries) {
  for (auto item = list.begin(); item != list.end(); ++item) {
    const std::string path = prefix + list.name(item);
    const ParameterEntry& entry = list.entry(item);
    const auto& valid = entry.isList() ? known.sublists : known.keys;
    if (contains(entry.isList() ? known.keys : known.sublists, path)) {
      throw InputError(text('"', path, "\" must be ", entry.isList() ? "a value" : "a sublist"));
    }
    if (!contains(valid, path)) {
      throw InputError(text("unknown ", entry.isList() ? "sublist" : "parameter", " \"", path,
                            "\": the nearest valid name is \"",
                            nearest_path(prefix, list.name(item), valid), '"'));
    }
    if (!entry.isList()) {
      entries[path] = &entry;
      continue;
    }
    if (path != method_path && path != status_tests && path != orthogonalization_list)
      gather(Teuchos::getValue<ParameterList>(entry), path + '/', known, entries);
  }
}

template <class... Numbers>
std::optional<double> any_number(const ParameterEntry& entry) {
  std::optional<double> number;
  ((entry.isType<Numbers>() && (number = static_cast<double>(Teuchos::getValue<Numbers>(entry)))),
   ...);
  return number;
}

void flatten(const ParameterList& list, const std::string& prefix, OptionList& entries) {
  for (auto item = list.begin(); item != list.end(); ++item) {
    const std::string path = prefix + list.name(item);
    const ParameterEntry& entry = list.entry(item);
    if (entry.isList()) {
      flatten(Teuchos::getValue<ParameterList>(entry), path + '/', entries);
    } else {
      entries.emplace_back(path, value_of(entry, path));
    }
  }
}

/// Its keys depend on its types, so read_method checks them rather than the table.
OptionalMethod method_in(const ParameterList& list) {
  if (!list.isSublist("Preconditioner") || !list.sublist("Preconditioner").isSublist("method"))
    return {};
  OptionList entries;
  flatten(list.sublist("Preconditioner").sublist("method"), text(method_path, '/'), entries);
  if (entries.empty()) return {};
  return read_method(entries);
}

void apply_restart_limit(Settings& settings) {
  KrylovOptions& krylov = settings.krylov;
  if (krylov.method != KrylovMethod::gmres || !krylov.restart || !settings.max_restarts) return;
  const std::int64_t limit = *krylov.restart * (*settings.max_restarts + std::int64_t{1});
  krylov.max_iterations = static_cast<int>(std::min<std::int64_t>(krylov.max_iterations, limit));
}

}  // namespace

OptionValue value_of(const ParameterEntry& entry, const std::string& path) {
  if (entry.isType<bool>()) return Teuchos::getValue<bool>(entry);
  if (entry.isType<int>()) return Teuchos::getValue<int>(entry);
  if (entry.isType<std::string>()) return Teuchos::getValue<std::string>(entry);
  const auto number = any_number<double, float, short, long, long long, unsigned, unsigned long,
                                 unsigned long long, Belos::MsgType>(entry);
  if (number) return *number;
  throw InputError(text("parameter \"", path, "\" has the type ", entry.getAny().typeName(),
                        ": give a number, a bool or a string"));
}

Settings read_settings(const ParameterList& list) {
  std::map<std::string, const ParameterEntry*> entries;
  gather(list, "", vocabulary(), entries);
  Settings settings;
  for (const OptionRow& row : option_table()) {
    const auto given = entries.find(row.path);
    if (given == entries.end()) continue;
    const OptionValue value = value_of(*given->second, row.path);
    if (value != row.default_value) row.set(settings, value);
  }
  settings.preconditioner.method = method_in(list);
  apply_restart_limit(settings);
  return settings;
}

Verdict judge_entry(const std::string& path, const ParameterEntry& entry) {
  for (const OptionRow& row : option_table()) {
    if (row.path != path) continue;
    try {
      Settings unused;
      row.set(unused, value_of(entry, path));
      return Verdict::valid;
    } catch (const InputError&) {
      return Verdict::bad_value;
    }
  }
  const Vocabulary& known = vocabulary();
  if (contains(known.keys, path) || contains(known.sublists, path)) return Verdict::valid;
  const auto is_meant = [&](const std::string& other) {
    return is_slip_for(last_name(path), last_name(other));
  };
  const bool is_misspelt = std::any_of(known.keys.begin(), known.keys.end(), is_meant) ||
                           std::any_of(known.sublists.begin(), known.sublists.end(), is_meant);
  return is_misspelt ? Verdict::misspelt_name : Verdict::unknown_name;
}

}  // namespace plinthos
