// The auxiliary-space methods for edge and face elements.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "io/scratch.hpp"
#include "io/system_files.hpp"
#include "solver/method_list.hpp"
#include "support/support.hpp"
#include "support/whitney.hpp"

namespace plinthos::test {
namespace {

using gallery::Vector;

testing::AssertionResult is_solved_at_once(const Outcome& outcome, int most_iterations) {
  if (outcome.setup.method == "auxiliary space" && outcome.report.notes.empty())
    return is_solved(outcome, most_iterations);
  return testing::AssertionFailure() << text(outcome.setup, outcome.report);
}

/// Two balls that touch neither each other nor the boundary.
Medium conductors(double inside, double outside) {
  return {[=](const Vector& x) {
    const auto is_near = [&](double c) { return std::hypot(x[0] - c, x[1] - c, x[2] - c) < 0.18; };
    return is_near(0.32) || is_near(0.68) ? inside : outside;
  }};
}

TEST(Edges, IterationsStayBoundedForAnyMeshSizeAndConductivity) {
  for (const int n : {5, 12}) {
    for (const double sigma : {0.0, 1e-6, 1.0, 1e4}) {
      const System system = curl_curl(jittered_cube(n), uniform(sigma)).share();
      EXPECT_TRUE(is_solved_at_once(solve(system), 20)) << n << ' ' << sigma;
    }
  }
}

TEST(Edges, ConductorsMayFloatInAnInsulator) {
  for (const auto& [inside, outside] : {std::pair{1e6, 1.0}, {1.0, 1e-6}, {1e6, 0.0}, {1.0, 0.0}}) {
    const System system = curl_curl(jittered_cube(10), conductors(inside, outside)).share();
    EXPECT_TRUE(is_solved_at_once(solve(system), 35)) << inside << ' ' << outside;
  }
}

TEST(Faces, IterationsStayBoundedForAnyMeshSizeAndMassTerm) {
  for (const int n : {4, 9}) {
    for (const double sigma : {0.0, 1e-3, 1.0, 1e4}) {
      const System system = grad_div(jittered_cube(n), uniform(sigma)).share();
      EXPECT_TRUE(is_solved_at_once(solve(system), 22)) << n << ' ' << sigma;
    }
  }
}

/// For edges, and for faces.
class BothSpaces : public testing::TestWithParam<bool> {
 protected:
  static WhitneyModel model(const Medium& medium = {},
                            const gallery::Mesh& mesh = jittered_cube(6)) {
    return GetParam() ? grad_div(mesh, medium) : curl_curl(mesh, medium);
  }
};

INSTANTIATE_TEST_SUITE_P(Whitney, BothSpaces, testing::Bool(),
                         [](const auto& instance) { return instance.param ? "faces" : "edges"; });

TEST_P(BothSpaces, TakeEveryKindOfBoundary) {
  for (const Walls walls : {Walls::natural, Walls::penalty}) {
    for (const double sigma : {0.0, 1e-4, 1.0})
      EXPECT_TRUE(is_solved_at_once(solve(model(uniform(sigma, walls)).share()), 22)) << sigma;
  }
}

TEST_P(BothSpaces, IgnoreTheMatrixsUnitsAndSignAndTheOrigin) {
  const int usual = solve(model().share()).report.iterations;
  for (const double unit : {1e-100, -1.0, 1e100}) {
    WhitneyModel scaled = model();
    scaled.A.transform([=](const Model::Entry& entry) { return unit * entry.value; });
    for (Vector& point : scaled.vertices)
      point = {1e-6 * point[0] + 1e-3, 1e-6 * point[1], 1e-6 * point[2]};
    EXPECT_TRUE(is_solved_at_once(solve(scaled.share()), usual + 1)) << unit;
  }
}

TEST_P(BothSpaces, TakeScaledRows) {
  for (const double frequency : {1.0, 2.0, 3.0}) {
    WhitneyModel scaled = model();
    scaled.A.transform([=](const Model::Entry& entry) {
      return (2 + std::sin(frequency * static_cast<double>(entry.row))) * entry.value;
    });
    EXPECT_TRUE(is_solved_at_once(solve(scaled.share()), 22)) << frequency;
  }
}

TEST_P(BothSpaces, FollowAChangeOfTheFixedRows) {
  WhitneyModel changing = model(uniform(1, Walls::penalty));
  const System held = changing.share();
  changing.A.transform(
      [](const Model::Entry& entry) { return entry.value > 1e20 ? 0 : entry.value; });
  const System released = changing.share();
  const auto engine = make_engine();
  solve(*engine, held);
  for (const System* system : {&released, &held}) {
    engine->set_values(system->matrix.values.data());
    engine->setup({}, system->near_nullspace(), Role::inside_solver);
    EXPECT_TRUE(is_solved(solve_again(*engine, *system), 40));
  }
}

TEST_P(BothSpaces, WorkOnASingleCube) {
  for (const Walls walls : {Walls::natural, Walls::decoupled})
    EXPECT_TRUE(is_solved_at_once(solve(model(uniform(1, walls), jittered_cube(1)).share()), 20));
}

TEST_P(BothSpaces, GiveASymmetricDefiniteOperator) {
  const System system = model(conductors(1e5, 1)).share();
  const auto engine = make_engine();
  engine->set_matrix(system.matrix.input(), {});
  PreconditionerOptions options;
  options.multigrid.precision = Precision::fp64;
  engine->setup(options, system.near_nullspace(), Role::fixed_operator);
  std::mt19937 random(rank());
  const Size size = system.matrix.unknowns();
  const std::vector<double> x = random_vector(random, size);
  const std::vector<double> y = random_vector(random, size);
  const auto form = [&](const std::vector<double>& u, const std::vector<double>& v) {
    std::vector<double> Mv(size);
    engine->precondition(v.data(), Mv.data());
    return engine->communicator().reduce(std::inner_product(u.begin(), u.end(), Mv.begin(), 0.0),
                                         Reduction::sum);
  };
  const double xx = form(x, x);
  const double yy = form(y, y);
  ASSERT_TRUE(xx > 0 && yy > 0);
  EXPECT_NEAR(form(x, y), form(y, x), 1e-10 * std::sqrt(xx * yy));
}

TEST_P(BothSpaces, ReuseTheirSetupForNewValues) {
  const System first = model(uniform(1)).share();
  const System second = model(uniform(3)).share();
  const System heavy = model(conductors(1e6, 1)).share();
  for (const auto& [reuse, name] : {std::pair{Reuse::none, "none"},
                                    {Reuse::aggregates, "tP"},
                                    {Reuse::transfers, "RP"},
                                    {Reuse::full, "full"}}) {
    const auto engine = make_engine();
    solve(*engine, first);
    const auto solve_next = [&, kept = reuse](const System& system) {
      PreconditionerOptions options;
      options.reuse = kept;
      engine->set_values(system.matrix.values.data());
      engine->setup(options, system.near_nullspace(), Role::inside_solver);
      return solve_again(*engine, system);
    };
    const Outcome outcome = solve_next(second);
    EXPECT_TRUE(is_solved_at_once(outcome, 25)) << name;
    EXPECT_EQ(outcome.setup.reuse, name);
    EXPECT_TRUE(is_solved(solve_next(heavy))) << name;
  }
}

TEST_P(BothSpaces, RunAgainFromTheReportedMethod) {
  const System system = model().share();
  const Outcome first = solve(system);
  Options options;
  options.preconditioner.method = read_method(to_list(*first.setup.tree));
  EXPECT_EQ(solve(system, options).x, first.x);
}

TEST_P(BothSpaces, TakeTheUsersSmootherAndPrecision) {
  Options options;
  options.preconditioner.multigrid.smoother.type = SmootherType::gauss_seidel;
  options.preconditioner.multigrid.precision = Precision::fp16;
  const Outcome outcome = solve(model().share(), options);
  EXPECT_TRUE(is_solved_at_once(outcome, 25));
  EXPECT_EQ(outcome.report.krylov, "CG");
  EXPECT_EQ(outcome.setup.precision, "fp16");
}

TEST_P(BothSpaces, AskForAMissingGradient) {
  const auto notes_for = [](const System& system) {
    const auto engine = make_engine();
    engine->set_matrix(system.matrix.input(), {});
    engine->setup({}, system.near_nullspace(), Role::inside_solver);
    return engine->setup_report().notes;
  };
  const gallery::Mesh mesh = jittered_cube(8);
  const std::vector<std::string> notes = notes_for(model({}, mesh).A.share());
  ASSERT_EQ(notes.size(), 1U);
  EXPECT_NE(notes[0].find("--gradient"), std::string::npos);

  EXPECT_TRUE(notes_for(model({}, mesh).share()).empty());
  EXPECT_TRUE(notes_for(model(uniform(1e5), mesh).A.share()).empty())
      << "the mass term makes it easy";
  Model signs = laplacian({12, 12, 12});
  signs.transform([](const Model::Entry& entry) {
    return (entry.row % 5 < 2) == (entry.column % 5 < 2) ? entry.value : -entry.value;
  });
  EXPECT_TRUE(notes_for(signs.share()).empty());
}

TEST_P(BothSpaces, ConvergeOnARealMesh) {
  PLINTHOS_NEEDS_DATA();
  const gallery::Mesh mesh =
      gallery::read_mesh(GetParam() ? "sfepy_cube_cylinder.mesh" : "sfepy_wheelset.vtk");
  EXPECT_TRUE(is_solved_at_once(solve(model({}, mesh).share()), 22));
}

TEST(Edges, TheNearNullspaceMayStandForTheCoordinates) {
  const WhitneyModel model = curl_curl(jittered_cube(6));
  System system = model.share();
  const Outcome with_coordinates = solve(system);
  const Index rows = system.matrix.rows();
  system.nullspace = {rows, 3, HostArray<double>(3 * Size{rows}, 0.0)};
  for (const auto& [edge, vertex, sign] : model.gradient.rows.entries) {
    const GlobalIndex row = edge - system.matrix.first_row;
    for (int d = 0; d < 3 && 0 <= row && row < rows; ++d)
      system.nullspace.values[d * Size{rows} + row] += sign * model.vertices[vertex][d];
  }
  system.coordinates = {};
  EXPECT_TRUE(is_solved_at_once(solve(system), with_coordinates.report.iterations + 1));
}

TEST(Edges, TheGradientMayLackTheBoundary) {
  WhitneyModel model = curl_curl(jittered_cube(8));
  model.gradient.rows.transform([&](const Model::Entry& entry) {
    const Vector& x = model.vertices[entry.column];
    const bool is_inside = std::all_of(x.begin(), x.end(), [](double c) { return 0 < c && c < 1; });
    return is_inside ? entry.value : 0;
  });
  EXPECT_TRUE(is_solved_at_once(solve(model.share()), 35));
}

testing::AssertionResult is_refused(const System& system, const std::string& cause) {
  return refuses([&] { solve(system); }, cause);
}

TEST(BadInput, WhatCannotBeAGradientIsRefusedOnEveryRank) {
  const WhitneyModel good = curl_curl(jittered_cube(2));
  const auto with_last_row = [&](double first, double second, GlobalIndex column, double third) {
    WhitneyModel model = good;
    auto& entries = model.gradient.rows.entries;
    entries[entries.size() - 2].value = first;
    entries.back().value = second;
    model.gradient.rows.add(model.A.size - 1, column, third);
    return model.share();
  };
  const GlobalIndex last_vertex = good.gradient.columns - 1;
  EXPECT_TRUE(is_refused(with_last_row(1, 1, 0, 0), "row 97 "));
  EXPECT_TRUE(is_refused(with_last_row(2, -1, 0, -1), "cannot be an edge's"));
  EXPECT_TRUE(is_refused(with_last_row(NAN, -1, 0, 0), "NaN"));
  EXPECT_TRUE(is_refused(with_last_row(1, 0, last_vertex, -1), "repeated column"));
  EXPECT_TRUE(
      is_refused(with_last_row(1, 0, last_vertex + 1, -1), "of the gradient has column 27"));

  WhitneyModel zero = good;
  zero.gradient.rows.transform([](const Model::Entry&) { return 0; });
  EXPECT_TRUE(is_refused(zero.share(), "the gradient is zero"));
}

TEST(BadInput, PartsThatDoNotFitAreRefusedOnEveryRank) {
  const System edges = curl_curl(jittered_cube(2)).share();
  const System other = curl_curl(jittered_cube(3)).share();
  System system = edges;
  system.gradient = other.gradient;
  EXPECT_TRUE(is_refused(system, "the gradient must have a row of scalars for each unknown"));
  system = edges;
  system.coordinates = other.coordinates;
  EXPECT_TRUE(is_refused(system, "a row for each column of the gradient"));
  system.coordinates = {};
  EXPECT_TRUE(is_refused(system, "needs the vertices' coordinates"));
  system.gradient.reset();
  Options options;
  options.preconditioner.type = PreconditionerType::auxiliary_space;
  EXPECT_TRUE(refuses([&] { solve(system, options); }, "needs the discrete gradient"));

  WhitneyModel faces = grad_div(jittered_cube(2));
  system = faces.share();
  system.coordinates.columns = 2;
  EXPECT_TRUE(is_refused(system, "3 columns"));
  system.gradient.reset();
  EXPECT_TRUE(is_refused(system, "needs the gradient too"));
  faces.curl->rows.entries.back().value *= -1;
  EXPECT_TRUE(is_refused(faces.share(), "times the gradient is not zero"));
}

System read_edges(const std::string& folder) {
  io::SystemFiles files;
  files.matrix = folder + "/A.mtx";
  files.rhs = folder + "/b.mtx";
  files.coordinates = folder + "/vertices.mtx";
  files.gradient = folder + "/gradient.mtx";
  return io::read_system(files, {}, rank(), ranks());
}

// A direct solve of it stops at a residual of 2e-8.
TEST(RealEdges, HypresSystemIsSolved) {
  PLINTHOS_NEEDS_DATA();
  Options options;
  options.krylov.tolerance = 1e-7;
  const Outcome outcome = solve(read_edges(data_folder() + "/systems/hypre_ams_maxwell"), options);
  EXPECT_TRUE(outcome.report.converged());
  EXPECT_LE(outcome.residual, 1e-7);
  EXPECT_LE(outcome.report.iterations, 20);
}

class PackedEdges : public WithScratchFolder {};

TEST_F(PackedEdges, MueLusSystemIsSolved) {
  PLINTHOS_NEEDS_DATA();
  for (const char* name : {"A.mtx", "b.mtx", "gradient.mtx", "vertices.mtx"}) {
    const std::string unpack = text("gzip -dc '", data_folder(), "/hard-systems/muelu_maxwell/",
                                    name, ".gz' >'", path(name), "'");
    ASSERT_EQ(std::system(unpack.c_str()), 0);
  }
  EXPECT_TRUE(is_solved_at_once(solve(read_edges(path(""))), 25));
}

}  // namespace
}  // namespace plinthos::test
