// Puts the solver managers in Belos's factory.
#pragma once

#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "Plinthos_SolverManager.hpp"
#include "solver/option_row.hpp"

namespace plinthos {

template <class Manager>
class BelosFactory : public Belos::CustomSolverFactory<double, typename Manager::multivector_type,
                                                       typename Manager::operator_type> {
 public:
  /// Belos keeps one list of factories for the whole process.
  static void enlist() {
    Belos::SolverFactory<double, typename Manager::multivector_type,
                         typename Manager::operator_type>
        factory;
    if (!factory.isSupported("Plinthos")) factory.addFactory(Teuchos::rcp(new BelosFactory));
  }

  /// Null for another's name, which Belos then looks up elsewhere.
  Teuchos::RCP<typename Manager::base_type> getSolver(
      const std::string& name, const Teuchos::RCP<Teuchos::ParameterList>& params) override {
    const char* method = method_named(name);
    if (method == nullptr) return Teuchos::null;
    const auto solver = Teuchos::rcp(new Manager(method));
    solver->setParameters(params);
    return solver;
  }

  int numSupportedSolvers() const override { return methods.size(); }

  std::vector<std::string> supportedSolverNames() const override {
    std::vector<std::string> names(methods.size());
    std::transform(methods.begin(), methods.end(), names.begin(), name_of);
    return names;
  }

  bool isSupported(const std::string& name) const override { return method_named(name) != nullptr; }

  /// The Krylov method of the solver with this name, or null.
  static const char* method_named(const std::string& name) {
    for (const char* method : methods) {
      if (lower_case(name_of(method)) == lower_case(name)) return method;
    }
    return nullptr;
  }

 private:
  static constexpr std::array methods = {"auto", "CG", "GMRES", "BiCGStab"};

  static std::string name_of(const std::string& method) {
    return method == "auto" ? "Plinthos" : "Plinthos " + method;
  }
};

}  // namespace plinthos
