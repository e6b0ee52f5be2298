// Belos knows Plinthos also where no shared Trilinos has constructed its list of factories first.
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <BelosTpetraAdapter.hpp>

#include <algorithm>

#include "Plinthos_Registration.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

std::ptrdiff_t times_listed(const std::string& name) {
  const auto names =
      Belos::SolverFactory<double, Tpetra::MultiVector<double>, Tpetra::Operator<double>>()
          .supportedSolverNames();
  return std::count(names.begin(), names.end(), name);
}

TEST(Registration, HappensAtLoadAndOnlyOnce) {
  EXPECT_EQ(times_listed("Plinthos"), 1);
  Plinthos::registerSolvers();
  EXPECT_EQ(times_listed("Plinthos"), 1);
  EXPECT_EQ(times_listed("Plinthos CG"), 1);
}

}  // namespace
}  // namespace plinthos::test
