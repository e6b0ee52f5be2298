#include "trilinos/refmaxwell_list.hpp"

#include <Teuchos_ParameterList.hpp>

#include <regex>

namespace plinthos {
namespace {

using Teuchos::ParameterList;

constexpr const char* mass_matrix_names = "M0inv|M1|Ms|M1_(alpha|beta)|Mk(_1)?_one|invMk_.*";

void move_to_user_data(ParameterList& amg, const char* name, const char* new_name) {
  if (!amg.isParameter(name)) return;
  amg.sublist("user data").setEntry(new_name, amg.getEntry(name));
  amg.remove(name);
}

std::vector<std::string> names_like(const ParameterList& list, const std::regex& pattern) {
  std::vector<std::string> names;
  for (auto item = list.begin(); item != list.end(); ++item) {
    if (std::regex_match(list.name(item), pattern)) names.push_back(list.name(item));
  }
  return names;
}

}  // namespace

bool is_refmaxwell_matrix(const std::string& name) {
  static const std::regex names(std::string("D[01]|Dk_[12]|") + mass_matrix_names);
  return std::regex_match(name, names);
}

std::vector<std::string> adopt_refmaxwell_list(ParameterList& amg) {
  static const std::regex telling("refmaxwell: .*|D[01]|Dk_[12]");
  static const std::regex mass_matrices(mass_matrix_names);
  // At the top of such a list, the options for aggregation and prolongators are for the edges.
  static const std::regex own_options(
      "(refmaxwell|hiptmair|aggregation|sa): .*|multigrid algorithm|sync timers|output stream");
  if (amg.isSublist("user data")) {
    ParameterList& data = amg.sublist("user data");
    for (const std::string& name : names_like(data, mass_matrices)) data.remove(name);
  }
  if (names_like(amg, telling).empty()) return {};
  for (const std::string& name : names_like(amg, mass_matrices)) amg.remove(name);

  // Dk_1 is the derivative into the unknowns' space, and Dk_2 the one before it.
  const char* space = "refmaxwell: space number";
  const bool has_faces =
      amg.isType<int>(space) ? amg.get<int>(space) == 2 : amg.isParameter("Dk_2");
  if (has_faces) move_to_user_data(amg, "Dk_2", "D0");
  amg.remove("Dk_2", false);
  move_to_user_data(amg, "Dk_1", has_faces ? "D1" : "D0");
  move_to_user_data(amg, "D0", "D0");
  move_to_user_data(amg, "D1", "D1");
  return names_like(amg, own_options);
}

}  // namespace plinthos
