// Edge and face elements through Trilinos's interfaces.
#include <sstream>

#include "models.hpp"
#include "whitney_objects.hpp"

namespace plinthos::test {
namespace {

ParameterList user_data(const WhitneyObjects& objects) {
  ParameterList data;
  data.set("D0", objects.gradient).set("Coordinates", objects.coordinates);
  if (!objects.curl.is_null()) data.set("D1", objects.curl);
  return data;
}

/// The iterations of a solve that is checked. What the solver prints goes to `output`.
int iterations_with(const RCP<CrsMatrix>& A, const ParameterList& amg,
                    std::string* output = nullptr) {
  const auto stream = rcp(new std::ostringstream);
  const auto list = parameters();
  list->set("Preconditioner", amg).set("Output Stream", RCP<std::ostream>(stream));
  Manager solver(problem_for(A), list);
  EXPECT_TRUE(solves(solver, *A));
  if (output != nullptr) *output = stream->str();
  return solver.getNumIters();
}

TEST(Maxwell, TheSolverTakesD0AndD1OnAnyMap) {
  for (const Spread spread : {Spread::one_based, Spread::shuffled_from_2_33, Spread::middle_rank}) {
    for (const auto assemble : {curl_curl, grad_div}) {
      const WhitneyObjects objects(assemble(jittered_cube(4), {}), spread);
      EXPECT_LE(iterations_with(objects.A, ParameterList().set("user data", user_data(objects))),
                22);
    }
  }
}

TEST(Maxwell, ARefMaxwellListWorksAsItIs) {
  const WhitneyObjects edges(curl_curl(jittered_cube(4)), Spread::cyclic);
  ParameterList list = refmaxwell_list();
  list.set("D0", edges.gradient).set("Coordinates", edges.coordinates);
  list.set("M1", edges.A).set("Ms", edges.A).set("M0inv", edges.A);
  std::string warning;
  EXPECT_LE(iterations_with(edges.A, list, &warning), 20);
  EXPECT_EQ(warning.find("refmaxwell: 11list") != std::string::npos, world()->getRank() == 0);

  Amg amg(edges.A, list.set("Output Stream", RCP<std::ostream>(rcp(new std::ostringstream))));
  amg.compute();
  EXPECT_NE(amg.description().find("auxiliary space"), std::string::npos);

  const WhitneyObjects faces(grad_div(jittered_cube(4)), Spread::cyclic);
  list = refmaxwell_list().set("refmaxwell: space number", 2).set("Mk_one", faces.A);
  list.set("Dk_1", faces.curl).set("Dk_2", faces.gradient).set("D0", faces.gradient);
  EXPECT_LE(iterations_with(faces.A, list.set("Coordinates", faces.coordinates)), 22);
}

TEST(Maxwell, WrongMapsAreRefusedOnEveryRank) {
  const WhitneyObjects objects(curl_curl(jittered_cube(2)), Spread::contiguous);
  const WhitneyObjects other(curl_curl(jittered_cube(2)), Spread::one_based);
  const auto is_refused = [&](const ParameterList& data, const std::string& cause) {
    const ParameterList list = parameters()->set("user data", data);
    return refuses([&] { Amg(objects.A, list).compute(); }, cause);
  };
  EXPECT_TRUE(
      is_refused(user_data(objects).set("D0", other.gradient), "row map is not the matrix's"));
  EXPECT_TRUE(
      is_refused(user_data(objects).set("Coordinates", other.coordinates), "D0's domain map"));
  EXPECT_TRUE(is_refused(user_data(objects).set("D1", objects.gradient), "not D1's domain map"));
  EXPECT_TRUE(is_refused(user_data(objects).set("D0", objects.coordinates), "Tpetra::CrsMatrix"));
  EXPECT_TRUE(
      is_refused(ParameterList().set("D0", objects.A), "of the gradient cannot be an edge's"));
}

TEST(Maxwell, AMissingGradientIsAskedForBeforeTheSolve) {
  const WhitneyObjects objects(curl_curl(jittered_cube(10)), Spread::contiguous);
  const auto stream = rcp(new std::ostringstream);
  Amg(objects.A, parameters()->set("Output Stream", RCP<std::ostream>(stream))).compute();
  EXPECT_EQ(stream->str().find("D0") != std::string::npos, world()->getRank() == 0);
}

}  // namespace
}  // namespace plinthos::test
