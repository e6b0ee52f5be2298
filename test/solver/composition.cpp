// Methods written as parameter lists.
#include "method/method.hpp"
#include "solver/method_list.hpp"
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Words = std::vector<std::pair<std::string, std::string>>;

Options with_method(const Words& words) {
  OptionList entries;
  for (const auto& [path, value] : words) entries.emplace_back(text(method_path, '/', path), value);
  Options options = without_fallback();
  options.preconditioner.method = read_method(entries);
  return options;
}

Words nested(const std::string& sublist, const Words& inner, Words outer) {
  for (const auto& [path, value] : inner) outer.emplace_back(sublist + '/' + path, value);
  return outer;
}

const Words chebyshev{{"type", "relaxation"}};
const Words schwarz{{"type", "Schwarz"}};

Words multigrid(const Words& smoother) {
  return nested("level 0/smoother", smoother,
                {{"type", "multigrid"}, {"coarse size", "40"}, {"coarsest/type", "dense inverse"}});
}

TEST(Composition, TheMethodThatRanReadsBackAndRunsAlike) {
  for (const char* spec :
       {"reservoir:14", "elasticity:8", "convection:14", "euler:7", "shallow_water:24"}) {
    const System system = from_gallery(spec);
    const Outcome first = solve(system);
    Options again = as_run({}, first.setup, first.report);
    again.preconditioner.method = read_method(to_list(*first.setup.tree));
    const Outcome second = solve(system, again);
    EXPECT_TRUE(is_solved(second)) << spec;
    EXPECT_EQ(second.report.history, first.report.history) << spec;
  }
}

TEST(Composition, AnyMethodServesInsideAnother) {
  const System system = from_gallery("poisson7:14");
  const Words subspace = nested("inner", multigrid(chebyshev), {{"type", "subspace"}});
  const auto composite = [&](const char* how) {
    return nested("part 1", subspace,
                  nested("part 0", chebyshev, {{"type", "composite"}, {"combination", how}}));
  };
  const Words coarsest_by_cycle = nested(
      "coarsest", multigrid(chebyshev),
      {{"type", "multigrid"}, {"coarse size", "500"}, {"level 0/smoother/type", "relaxation"}});
  const int alone = solve(system, with_method(chebyshev)).report.iterations;
  for (const auto& [method, krylov] : {std::pair(multigrid(schwarz), "GMRES"),
                                       {multigrid(multigrid(chebyshev)), "CG"},
                                       {coarsest_by_cycle, "CG"},
                                       {composite("symmetric"), "CG"},
                                       {composite("additive"), "CG"},
                                       {composite("multiplicative"), "GMRES"}}) {
    Options options = with_method(method);
    options.preconditioner.reuse = Reuse::transfers;
    const auto engine = make_engine();
    const Outcome outcome = solve(*engine, system, options);
    EXPECT_TRUE(is_solved(outcome, alone - 5));
    EXPECT_EQ(outcome.report.krylov, krylov);

    engine->set_values(system.matrix.values.data());
    engine->setup(options.preconditioner, {}, Role::inside_solver);
    EXPECT_EQ(engine->setup_report().reuse, "RP");
    EXPECT_TRUE(is_solved(solve_again(*engine, system), outcome.report.iterations));
  }
}

TEST(Composition, MistakesAreNamed) {
  const auto refuses_method = [](const Words& words, const std::string& expected) {
    return refuses([&] { solve(from_gallery("poisson7:14"), with_method(words)); }, expected);
  };
  EXPECT_TRUE(refuses_method({{"type", "multigird"}}, "The nearest is \"multigrid\""));
  EXPECT_TRUE(refuses_method({{"type", "multigrid"}}, "level 0/smoother/type\" is missing"));
  EXPECT_TRUE(refuses_method({{"type", "relaxation"}, {"sweep", "2"}}, "method/sweeps\""));
  EXPECT_TRUE(refuses_method({{"type", "relaxation"}, {"sweeps", "9999"}}, "from 0 to 1000"));
  EXPECT_TRUE(refuses_method({{"type", "dense inverse"}}, "at most 2000 unknowns"));
  EXPECT_TRUE(refuses_method({{"type", "relaxation"}, {"relaxation", "Braess-Sarazin"}},
                             "shows no constraints"));
  Words deep = chebyshev;
  for (int depth = 0; depth < 8; ++depth) deep = multigrid(deep);
  EXPECT_TRUE(refuses_method(deep, "limit of 8"));
}

TEST(Composition, ALargeDenseInverseSolvesRegularAndSingularMatrices) {
  Options options;
  options.preconditioner.multigrid.coarse_size = 400;
  for (const Boundary boundary : {Boundary::dirichlet, Boundary::neumann})
    EXPECT_TRUE(is_solved(solve(laplacian({20, 19}, boundary).share(), options), 1));
}

}  // namespace
}  // namespace plinthos::test
