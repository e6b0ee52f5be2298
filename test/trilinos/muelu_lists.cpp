// Lists that were written for MueLu and Belos.
#include <Teuchos_ParameterList.hpp>
#include <Teuchos_XMLParameterListCoreHelpers.hpp>

#include <filesystem>
#include <random>

#include "driver/parameter_file.hpp"
#include "driver/parameter_xml.hpp"
#include "solver/option_comparison.hpp"
#include "support/models.hpp"
#include "support/support.hpp"
#include "trilinos/configuration.hpp"

namespace plinthos::test {
namespace {

using Teuchos::ParameterList;

Configuration configured(const ParameterList& list) {
  return Configuration().with(list);
}

MultigridOptions multigrid_of(const ParameterList& list) {
  return configured(list).settings.preconditioner.multigrid;
}

/// The names in the warning, in alphabetical order.
std::string unapplied(const ParameterList& list) {
  std::vector<std::string> names;
  for (const auto& [line, is_named] : configured(list).unapplied) {
    const std::size_t begin = line.find('"') + 1;
    names.push_back(line.substr(begin, line.find('"', begin) - begin));
  }
  std::sort(names.begin(), names.end());
  return joined(names);
}

Outcome solved(const System& system, const ParameterList& list) {
  return solve(system, configured(list).settings);
}

ParameterList smoother(const char* type, const ParameterList& params) {
  return ParameterList().set("smoother: type", type).set("smoother: params", params);
}

ParameterList gauss_seidel(int sweeps) {
  return smoother("RELAXATION", ParameterList()
                                    .set("relaxation: type", "Symmetric Gauss-Seidel")
                                    .set("relaxation: sweeps", sweeps));
}

TEST(MueLuLists, WhatPlinthosLacksIsNamed) {
  ParameterList list = smoother("CHEBYSHEV", ParameterList()
                                                 .set("chebyshev: degree", 3)
                                                 .set("relaxation: sweeps", 1)
                                                 .set("smoother: sweeps", 2));
  list.set("max levels", 3).set("aggregation: drop tol", 0.0).set("multigrid algorithm", "emin");
  list.set("coarse grid correction scaling factor", 1.0)
      .sublist("level 1")
      .set("coarse: type", "KLU");
  EXPECT_EQ(unapplied(list),
            "aggregation: drop tol, coarse grid correction scaling factor, level 1, "
            "multigrid algorithm, relaxation: sweeps, smoother: sweeps");
  const MultigridOptions options = multigrid_of(list);
  EXPECT_EQ(options.max_levels, 3);
  EXPECT_EQ(options.smoother.sweeps, 3);
  EXPECT_FALSE(options.coarsening.strength_threshold);
  EXPECT_EQ(
      multigrid_of(list.set("aggregation: strength threshold", 0.1)).coarsening.strength_threshold,
      0.1);
}

TEST(MueLuLists, ALackingSmootherTakesItsParametersAlong) {
  for (const char* type : {"BLOCK RELAXATION", "RILUK", "KLU2", "Amesos2"}) {
    const ParameterList list = smoother(type, ParameterList().set("relaxation: sweeps", 5));
    EXPECT_EQ(unapplied(list), "smoother: params, smoother: type");
    EXPECT_TRUE(have_same_method(configured(list).settings.preconditioner, {})) << type;
  }
}

TEST(MueLuLists, ADirectSolverOnOneLevelIsTheDirectSolve) {
  for (const char* key : {"smoother: type", "coarse: type"}) {
    const ParameterList list = ParameterList().set("max levels", 1).set(key, "KLU2");
    EXPECT_EQ(unapplied(list), "");
    EXPECT_TRUE(is_solved(solved(laplacian({20, 20}).share(), list), 1));
  }
}

TEST(MueLuLists, TuningForMueLuIsLeftOutUnlessTheListInsists) {
  ParameterList list = gauss_seidel(30).set("cycle type", "W");
  EXPECT_EQ(unapplied(list), "") << "nothing shows that it was written for MueLu";
  list.set("repartition: enable", true);
  EXPECT_EQ(unapplied(list), "cycle type, repartition: enable, smoother: params, smoother: type");
  EXPECT_TRUE(have_same_method(configured(list).settings.preconditioner, {}));
  for (const ParameterList& insisting :
       {ParameterList().set("type", "AMG"), ParameterList().set("fall back", false)}) {
    EXPECT_EQ(multigrid_of(ParameterList(list).setParameters(insisting)).smoother.sweeps, 30);
    EXPECT_EQ(configured(insisting).with(list).settings.preconditioner.multigrid.cycle,
              CycleType::w);
  }
}

TEST(MueLuLists, TuningForADefiniteMatrixIsNotAppliedToAnother) {
  ParameterList list = smoother("CHEBYSHEV", ParameterList().set("chebyshev: degree", 4));
  list.set("cycle type", "V").set("multigrid algorithm", "sa");
  const System system = from_gallery("convection:16");
  const Outcome outcome = solved(system, list);
  EXPECT_EQ(outcome.x, solve(system).x);
  ASSERT_EQ(outcome.setup.notes.size(), 1U);
  EXPECT_NE(outcome.setup.notes[0].find("\"cycle type\" = V"), std::string::npos);
  EXPECT_TRUE(solved(from_gallery("poisson7:12"), list).setup.notes.empty());

  const Outcome insisting = solved(system, list.set("type", "AMG"));
  EXPECT_TRUE(is_solved(insisting));
  EXPECT_NE(insisting.x, outcome.x);
}

TEST(MueLuLists, AMaximumIsAMaximum) {
  const System system = from_gallery("reservoir:20");
  const Outcome plain = solve(system);
  EXPECT_EQ(solved(system, ParameterList().set("coarse: max size", 5000)).x, plain.x);
  EXPECT_LE(solved(system, ParameterList().set("coarse: max size", 9)).setup.levels.back().unknowns,
            9);
  EXPECT_GT(solved(system, ParameterList().set("coarse: size", 600)).setup.levels.back().unknowns,
            128);
  for (const int levels : {2, 3}) {
    const Outcome cut = solved(system, ParameterList().set("max levels", levels));
    EXPECT_EQ(cut.setup.levels.size(), levels);
    EXPECT_TRUE(is_solved(cut, plain.report.iterations + 1));
    EXPECT_EQ(cut.setup.notes.size(), 1U);
  }
}

TEST(MueLuLists, ManySweepsSmoothMore) {
  const System system = laplacian({50, 50}).share();
  for (const int sweeps : {17, 40, 200}) {
    const ParameterList degree = ParameterList().set("chebyshev: degree", sweeps);
    EXPECT_TRUE(is_solved(solved(system, gauss_seidel(sweeps).set("fall back", false)), 5))
        << sweeps;
    EXPECT_TRUE(is_solved(solved(system, smoother("CHEBYSHEV", degree).set("fall back", false)), 5))
        << sweeps;
  }
}

TEST(MueLuLists, TheAdvancedFormLeavesTheChoiceToPlinthos) {
  ParameterList list;
  list.sublist("Matrix").set("PDE equations", 1);
  list.sublist("Factories").sublist("mySmoother").set("factory", "TrilinosSmoother");
  list.sublist("Hierarchy").sublist("All").set("Smoother", "mySmoother");
  EXPECT_EQ(unapplied(list), "Factories, Hierarchy, Matrix");
  EXPECT_TRUE(have_same_method(configured(list).settings.preconditioner, {}));
}

TEST(MueLuLists, ASolverTakesBelossAndMueLusKeysTogether) {
  ParameterList list;
  list.set("Solver Name", "gmres").set("Keep Hessenberg", false).set("Maximum Iterations", 70);
  list.set("number of equations", 2).sublist("Preconditioner").set("max levels", 4);
  const Settings settings = configured(list).settings;
  EXPECT_EQ(unapplied(list), "");
  EXPECT_EQ(settings.krylov.max_iterations, 70);
  EXPECT_EQ(settings.preconditioner.block_size, 2);
  EXPECT_EQ(settings.preconditioner.multigrid.max_levels, 4);
}

TEST(MueLuLists, AnXmlParameterFileOverridesTheList) {
  const std::string path = testing::TempDir() + "plinthos_muelu_list.xml";
  Teuchos::writeParameterListToXmlFile(
      ParameterList().set("max levels", 4).set("coarse: type", "KLU2"), path);
  ParameterList list;
  list.set("xml parameter file", path).set("max levels", 7).set("coarse: max size", 50);
  for (const ParameterList& form : {list, ParameterList().set("Preconditioner", list)}) {
    EXPECT_EQ(multigrid_of(form).max_levels, 4);
    EXPECT_EQ(multigrid_of(form).max_coarse_size, 50);
    EXPECT_EQ(unapplied(form), "coarse: type");
  }
  EXPECT_EQ(driver::read_parameter_file(path).preconditioner.multigrid.max_levels, 4);
  std::filesystem::remove(path);
  EXPECT_TRUE(refuses([&] { configured(list); }, path + ": No such file"));
  EXPECT_EQ(multigrid_of(list.set("xml parameter file", "")).max_levels, 7);
}

TEST(MueLuLists, APrintedListIsNotTakenForMueLus) {
  for (const SmootherType type : {SmootherType::chebyshev, SmootherType::jacobi,
                                  SmootherType::gauss_seidel, SmootherType::dilu}) {
    Options options;
    MultigridOptions& amg = options.preconditioner.multigrid;
    amg.smoother.type = type;
    amg.smoother.sweeps = 5;
    amg.cycle = CycleType::w;
    amg.coarse_size = 700;
    amg.coarsening.strength_threshold = 0.1;
    const auto list = Teuchos::getParametersFromXmlString(driver::parameter_xml(options));
    EXPECT_EQ(unapplied(*list), "");
    EXPECT_TRUE(
        have_same_method(configured(*list).settings.preconditioner, options.preconditioner));
  }
}

TEST(MueLuLists, AMistakeIsStillRefused) {
  for (const auto& [name, value] :
       {std::pair{"coarse: max size", "-5"}, {"smoother: type", "CHEBYCHEV"}, {"colour", "red"}}) {
    const ParameterList list = ParameterList().set(name, value);
    EXPECT_TRUE(refuses([&] { configured(list); }, name));
  }
  std::mt19937 random(1);
  for (int trial = 0; trial < 10; ++trial) {
    for (const std::string meant :
         {"aggregation: drop tol", "coarse: max size", "coarse: type", "repartition: enable",
          "xml parameter file", "Maximum Iterations"}) {
      const std::string slip = std::string(meant).erase(1 + random() % (meant.size() - 1), 1);
      EXPECT_TRUE(refuses([&] { configured(ParameterList().set(slip, 1)); }, meant + '"')) << slip;
    }
  }
}

TEST(MueLuLists, RealDecksIterateAsAnEmptyListDoes) {
  PLINTHOS_NEEDS_DATA();
  int decks = 0;
  for (const char* spec : {"reservoir:16", "convection:16", "poisson7:16"}) {
    const System system = from_gallery(spec);
    const Outcome plain = solve(system);
    for (const auto& file : std::filesystem::directory_iterator(data_folder() + "/decks")) {
      if (file.path().extension() != ".xml") continue;
      const Outcome outcome =
          solved(system, ParameterList().set("xml parameter file", file.path().string()));
      EXPECT_TRUE(is_solved(outcome, plain.report.iterations + 1)) << spec << ' ' << file.path();
      EXPECT_EQ(outcome.setup.operator_complexity, plain.setup.operator_complexity) << file.path();
      ++decks;
    }
  }
  EXPECT_GT(decks, 0);
}

}  // namespace
}  // namespace plinthos::test
