#include "trilinos/muelu_names.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <vector>

#include "io/words.hpp"
#include "solver/option_row.hpp"

namespace plinthos {
namespace {

constexpr const char* direct_solvers =
    "(Amesos2?[-_ "
    "]?)?(KLU2?|SuperLU(_?dist|_?mt)?|Umfpack|Basker|ShyLUBasker|MUMPS|Pardiso(_?MKL)?|"
    "Tacho|Cholmod|Lapack)|Amesos2?|DirectSolver";

std::regex any_case(const std::string& words) {
  return std::regex(words, std::regex::icase);
}

/// A family's members that are within two letters of each other must all be here, or none.
const std::vector<std::string>& common_names() {
  static const std::vector<std::string> names = [] {
    const std::map<std::string, std::string> families = {
        {"aggregation",
         "drop tol,drop scheme,ordering,min agg size,max agg size,max selected neighbors,"
         "Dirichlet threshold,preserve Dirichlet points,deterministic,coloring algorithm,"
         "row sum drop tol,distance laplacian algo,classical algo,export visualization data"},
        {"chebyshev",
         "ratio eigenvalue,min eigenvalue,max eigenvalue,zero starting solution,boost factor,"
         "eigenvalue max iterations,algorithm"},
        {"coarse", "type,params,overlap"},
        {"emin", "iterative method,num iterations,num reuse iterations,pattern,pattern order"},
        {"filtered matrix", "use lumping,reuse eigenvalue,reuse graph"},
        {"problem", "type,symmetric"},
        {"rap", "algorithm,triple product,fix zero diagonals"},
        {"relaxation", "zero starting solution,backward mode,use l1"},
        {"repartition",
         "enable,partitioner,params,start level,min rows per proc,target rows per proc,"
         "min rows per thread,target rows per thread,max imbalance,remap parts,rebalance P and R,"
         "use subcommunicators"},
        {"sa",
         "use filtered matrix,calculate eigenvalue estimate,eigenvalue estimate num iterations"},
        {"smoother",
         "sweeps,overlap,pre type,post type,pre params,post params,pre overlap,post overlap"},
        {"tentative", "calculate qr"},
        {"transpose", "use implicit"}};
    std::vector<std::string> all = {"xml parameter file", "use kokkos refactor",
                                    "coarse grid correction scaling factor"};
    for (const auto& [family, members] : families) {
      for (const std::string& member : io::split(members, ','))
        all.push_back(family + ": " + member);
    }
    return all;
  }();
  return names;
}

}  // namespace

bool is_muelu_name(const std::string& sublist, const std::string& name) {
  static const std::string ifpack2 =
      "(chebyshev|eigen-analysis|fact|partitioner|relaxation|schwarz|smoother|trisolver): .*|"
      "(subdomain solver|inner preconditioner) (name|parameters)|timer for apply|";
  static const std::map<std::string, std::regex> names = {
      {"", std::regex(
               ifpack2 +
               "(aggregation|aggregate qualities|coarse|combine|debug|emin|filtered matrix|gmg|"
               "interp|linedetection|matrix|matrixmatrix|maxwell1|nullspace|parameterlist|"
               "pcoarsen|problem|rap|refmaxwell|repartition|replicate|restriction|sa|semicoarsen|"
               "strength-of-connection|tentative|toggle|transfers?|transpose): .*|level \\d+|"
               "W cycle start level|amgx:params|coarse grid correction scaling factor|"
               "export data|fuse prolongation and update|half precision|hierarchy label|"
               "keep data|matvec params|number of vectors|output filename|save data|"
               "print (initial|unused) parameters|synchronize factory timers|"
               "use kokkos refactor|use external multigrid package|xml parameter file|"
               "isMatrixMatrix_.*|Factories|Hierarchy|Matrix|MueLu preconditioner")},
      {"smoother: params", std::regex(ifpack2 + "debug")},
      {"user data",
       std::regex("[AKMPR]|Material|Mdiag|Node Comm|BlockNumber|DualNodeID2PrimalNodeID|"
                  "output stream|pcoarsen: .*|"
                  "(Array(RCP)?<\\w+>|int|double|string|Map|Matrix|\\w*Vector|Scalar) \\w+")}};
  return std::regex_match(name, names.at(sublist));
}

std::string misspelt_muelu_name(const std::string& name) {
  const std::string& closest = common_names()[nearest(name, common_names())];
  return closest != name && is_slip_for(name, closest) ? closest : "";
}

bool is_muelu_value(const std::string& name, const std::string& value) {
  static const std::map<std::string, std::regex> values = {
      {"aggregation: type", any_case("coupled|brick|classical|notay|matlab")},
      {"multigrid algorithm", any_case("pg|emin|classical|interp|pcoarsen|semicoarsen|combine|"
                                       "replicate|matlab|(un)?smoothed reitzinger")},
      {"relaxation: type", any_case(".*Gauss-Seidel|Richardson")},
      {"reuse: type", any_case("S|RAP|emin")},
      {"smoother: pre or post", any_case("none")},
      {"smoother: type",
       any_case(std::string("ILUT?|R?B?ILUK|MDF|SCHWARZ|FAST_.*|.+RELAXATION|HIPTMAIR|HYPRE|KRYLOV|"
                            "DIAGONAL|IDENTITY|DENSE|TOPOLOGICAL|AGGREGATE|matlab|none||"
                            "STRATIMIKOS|.*(GMRES|CG)|BICGSTAB|") +
                direct_solvers)},
      {"verbosity", any_case("test|statistics|interfacetest")}};
  const auto known = values.find(name);
  return known != values.end() && std::regex_match(value, known->second);
}

bool is_direct_solver(const std::string& type) {
  static const std::regex names = any_case(direct_solvers);
  return std::regex_match(type, names);
}

}  // namespace plinthos
