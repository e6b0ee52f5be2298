// Hierarchies that MueLu built, cycled by Plinthos.
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <MueLu_MasterList.hpp>
#include <Plinthos_AmgPreconditioner.hpp>
#include <Plinthos_MueLu.hpp>

#include <sstream>

#include "models.hpp"
#include "whitney_objects.hpp"

namespace plinthos::test {
namespace {

using Matrices = Teuchos::Array<RCP<const CrsMatrix>>;

/// MueLu needs a column map that starts with the rows.
RCP<CrsMatrix> muelu_matrix(const BlockModel& model, Spread spread = Spread::contiguous) {
  return BlockOperator(*crs_matrix(model, spread), *parameters()).toCrsMatrix();
}

/// Plinthos's list for the hierarchy that MueLu builds for A with these options.
RCP<ParameterList> imported(const RCP<Operator>& A, ParameterList options) {
  options.set("verbosity", "none").set("coarse: max size", 50);
  const auto list = parameters();
  Plinthos::importHierarchy(*MueLu::CreateTpetraPreconditioner(A, options)->GetHierarchy(),
                            list->sublist("Preconditioner"));
  return list;
}

Matrices& transfers(ParameterList& list, const char* name) {
  return list.sublist("Preconditioner").sublist("user data").get<Matrices>(name);
}

template <class... Types>
RCP<Xpetra::Matrix<Types...>> as_xpetras(const RCP<Tpetra::CrsMatrix<Types...>>& A) {
  const RCP<Xpetra::CrsMatrix<Types...>> adapter = rcp(new Xpetra::TpetraCrsMatrix<Types...>(A));
  return rcp(new Xpetra::CrsMatrixWrap<Types...>(adapter));
}

TEST(MueLusMasterList, IsTakenWhole) {
  const auto A = muelu_matrix(laplacian(20, 20));
  const auto list = parameters();
  list->set<RCP<std::ostream>>("Output Stream", rcp(new std::ostringstream));
  list->setParameters(*MueLu::MasterList::List());
  Manager solver(problem_for(A), list);
  EXPECT_TRUE(solves(solver, *A));
  EXPECT_LT(solver.getNumIters(), 15);
}

TEST(RefMaxwell, ItsListMayHoldXpetrasObjects) {
  const WhitneyObjects edges(curl_curl(jittered_cube(4)), Spread::contiguous);
  ParameterList amg = refmaxwell_list();
  amg.set("D0", as_xpetras(edges.gradient));
  amg.set("M1", as_xpetras(edges.A));
  amg.set("Coordinates", Xpetra::toXpetra(edges.coordinates));
  const auto list = parameters();
  list->set("Preconditioner", amg);
  Manager solver(problem_for(edges.A), list);
  EXPECT_TRUE(solves(solver, *edges.A));
  EXPECT_LE(solver.getNumIters(), 20);
}

TEST(ImportedHierarchy, HasMueLusLevelsAndSolves) {
  for (const Spread spread : {Spread::contiguous, Spread::one_based, Spread::end_ranks}) {
    for (const bool is_implicit : {false, true}) {
      const auto A = muelu_matrix(laplacian(40, 40, 2), spread);
      const auto list = imported(A, ParameterList()
                                        .set("number of equations", 2)
                                        .set("transpose: use implicit", is_implicit));
      const auto out = rcp(new std::ostringstream);
      list->set<RCP<std::ostream>>("Output Stream", out).set("Verbosity", Belos::FinalSummary);
      Manager solver(problem_for(A), list);
      EXPECT_TRUE(solves(solver, *A));
      EXPECT_LT(solver.getNumIters(), 30);
      EXPECT_GE(transfers(*list, "Prolongators").size(), 2);
      if (world()->getRank() != 0) continue;
      for (const auto& P : transfers(*list, "Prolongators")) {
        const std::string rows = text(' ', P->getDomainMap()->getGlobalNumElements(), ' ');
        EXPECT_NE(out->str().find(rows), std::string::npos) << rows << out->str();
      }
    }
  }
}

// After an exact coarse correction, R·(b − Ax) = 0. Here R is not the transpose of P.
TEST(ImportedHierarchy, TheCoarseCorrectionIsMueLusProjection) {
  const auto A = muelu_matrix(gallery_model("convection:10"));
  const auto list = imported(A, ParameterList()
                                    .set("problem: symmetric", false)
                                    .set("multigrid algorithm", "pg")
                                    .set("max levels", 2));
  list->sublist("Preconditioner").set("smoother: pre or post", "pre").set("precision", "fp64");
  list->sublist("Preconditioner").set("coarse: max size", 500);
  Plinthos::AmgPreconditioner<> M(A, *list);
  M.compute();
  const auto r = wavy(A->getRangeMap());
  const auto restricted_norm = [&, R = transfers(*list, "Restrictors")[0]] {
    MultiVector coarse(R->getRangeMap(), 1);
    R->apply(*r, coarse);
    return coarse.getVector(0)->norm2();
  };
  const double before = restricted_norm();
  MultiVector x(A->getDomainMap(), 1);
  M.apply(*r, x);
  A->apply(x, *r, Teuchos::NO_TRANS, -1, 1);
  EXPECT_LT(restricted_norm(), 1e-10 * before);
}

TEST(ImportedHierarchy, AggregationGoesOnFromALargeLastLevel) {
  const auto A = muelu_matrix(laplacian(90, 90));
  Manager solver(
      problem_for(A),
      imported(A, ParameterList().set("max levels", 2).set("coarse: type", "CHEBYSHEV")));
  EXPECT_TRUE(solves(solver, *A));
  EXPECT_LT(solver.getNumIters(), 25);
}

TEST(ImportedHierarchy, IsRefusedWhereItDoesNotFit) {
  const auto A = muelu_matrix(laplacian(30, 30, 2));
  const auto list = imported(A, {});
  const auto refuses_for = [&](const RCP<const Operator>& matrix, const std::string& expected) {
    return refuses([&] { Manager(problem_for(matrix), list).solve(); }, expected);
  };
  EXPECT_TRUE(refuses_for(muelu_matrix(laplacian(20, 20)), "prolongator 0"));
  EXPECT_TRUE(refuses_for(block_matrix(laplacian(30, 30, 2), Spread::contiguous), "CrsMatrix"));
  transfers(*list, "Restrictors")[0] = transfers(*list, "Prolongators")[0];
  EXPECT_TRUE(refuses_for(A, "restrictor 0"));
  transfers(*list, "Prolongators")[0] = Teuchos::null;
  EXPECT_TRUE(refuses_for(A, "repartition: enable"));
}

}  // namespace
}  // namespace plinthos::test
