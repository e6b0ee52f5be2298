// Reading configurations, and mapping their methods.
#include <random>

#include "amgx/plan.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

amgx::Config parsed(const std::string& content) {
  amgx::Config config;
  config.add(content, "my.cfg");
  return config;
}

const std::string json = R"({"config_version": 2, "solver": {"scope": "main", "solver": "FGMRES",
  "monitor_residual": 1, "tolerance": 1e-6, "preconditioner": {"solver": "AMG", "max_iters": 1,
  "algorithm": "AGGREGATION", "selector": "SIZE_4", "presweeps": 0, "postsweeps": 3, "cycle": "W",
  "coarse_solver": "NOSOLVER", "smoother": "MULTICOLOR_DILU", "relaxation_factor": 0.75}}})";

TEST(Configuration, MeansTheSameInEitherForm) {
  const std::string pairs = parsed(json).describe();
  EXPECT_NE(pairs.find("main:preconditioner(main_sub_preconditioner)=AMG\n"), std::string::npos);
  EXPECT_EQ(parsed(pairs).describe(), pairs);
  EXPECT_EQ(parsed("\xEF\xBB\xBF // mine\r\n" + json).describe(), pairs);
  EXPECT_EQ(
      parsed("# mine\r\n config_version = 2 ;; solver ( a ) = pcg,\r\n\ta : max_iters=1e2 # c")
          .describe(),
      parsed(R"({"solver": {"solver": "PCG", "scope": "a", "max_iters": "100"}})").describe());
  EXPECT_EQ(parsed("smoother=JACOBI, smoother_weight=0.5, min_block_rows=7").describe(),
            parsed("smoother=BLOCK_JACOBI, relaxation_factor=0.5, min_coarse_rows=7").describe());
}

TEST(Configuration, ScopesInheritNothing) {
  amgx::Config config = parsed(json);
  config.add("tolerance=0.5, max_iters=3", "more");
  EXPECT_EQ(amgx::make_plan(config, 1).options.krylov.tolerance, 1e-6);
  EXPECT_EQ(amgx::make_plan(config, 1).options.krylov.max_iterations, 100);
  config.add("main:tolerance=0.25", "more");
  EXPECT_EQ(amgx::make_plan(config, 1).options.krylov.tolerance, 0.25);
}

TEST(Configuration, MapsTheMethodsThatPlinthosHas) {
  const amgx::Plan plan = amgx::make_plan(parsed(json), 3);
  const MultigridOptions& multigrid = plan.options.preconditioner.multigrid;
  EXPECT_EQ(plan.notice(), "");
  EXPECT_EQ(plan.options.krylov.method, KrylovMethod::gmres);
  EXPECT_EQ(plan.options.krylov.restart, 20);
  EXPECT_EQ(multigrid.cycle, CycleType::w);
  EXPECT_EQ(multigrid.coarsening.aggregation, Aggregation::size_4);
  EXPECT_EQ(multigrid.coarsening.prolongation, Prolongation::plain);
  EXPECT_EQ(multigrid.smoother.type, SmootherType::dilu);
  EXPECT_EQ(multigrid.smoother.sweeps_before, 0);
  EXPECT_EQ(multigrid.smoother.sweeps_after, 3);
  EXPECT_EQ(multigrid.smoother.damping, 0.75);
  EXPECT_FALSE(multigrid.inverts_coarsest);
}

TEST(Configuration, NamesItsSubstitutesInOneLine) {
  EXPECT_EQ(amgx::make_plan(parsed("solver=IDR"), 1).notice(),
            "Plinthos runs BiCGStab for IDR, and smoothed aggregation with its own smoother for "
            "CLASSICAL AMG.\n");
  EXPECT_EQ(amgx::make_plan(parsed("solver=IDR, plinthos_method=default"), 1).notice(), "");
}

TEST(Configuration, IsRefusedWithPlaceAndCause) {
  for (const auto& [content, cause] : std::vector<std::pair<std::string, std::string>>{
           {"max_iters=1\ntolerence=1",
            "my.cfg: line 2: unknown key 'tolerence'; the nearest is 'tolerance'"},
           {R"({"solver": {"solver": "PCG", "norm": "L3"}})", "in /solver: norm must be one of"},
           {R"({"solver": {"max_iters": 1}})", "needs a member \"solver\""},
           {R"({"max_iters": [1]})", "must be a number or a name"},
           {"{\n\"max_iters\": 1,}", "line 2"},
           {"[1]", "must be a JSON object"},
           {"max_iters=1.5", "must be a whole number from 0"},
           {"tolerance=nan", "must be a number from 0"},
           {"relaxation_factor=0,75", "expected key=value, found '75'"},
           {"a:max_iters=1", "scopes need config_version=2"},
           {"config_version=2, max_iters(a)=1", "only a solver can open a scope"},
           {"config_version=2\n\u00A0a:max_iters=1", "line 2: expected a scope's name"},
           {"config_version=2, solver(\"a\")=PCG", "without spaces or quotes"},
           {"{\u201Cmax_iters\u201D: 1}", "is not printable ASCII"},
           {"# a\rmax_iters=1\r", "CR alone"},
           {std::string("m\0a\0", 4), "save it as ASCII or UTF-8"},
           {std::string(1000, '['), "deeper than the limit of 16"},
           {std::string(2 << 20, ' '), "longer than the limit"}}) {
    EXPECT_TRUE(refuses([&, &bad = content] { parsed(bad); }, cause));
  }
}

TEST(Configuration, ThatIsGarbledIsTakenWholeOrNotAtAll) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string content = trial % 2 == 0 ? json : parsed(json).describe();
    for (int edit = 0; edit <= trial % 3; ++edit)
      content.replace(random() % content.size(), random() % 3, random() % 2,
                      "{}\":,=()0-\n\xff"[random() % 12]);
    amgx::Config config;
    try {
      config.add(content, "garbled");
      EXPECT_GE(amgx::make_plan(config, 2).options.krylov.tolerance, 0) << content;
    } catch (const InputError&) {
      EXPECT_EQ(config.describe(), amgx::Config().describe()) << content;
    }
  }
}

}  // namespace
}  // namespace plinthos::test
