// The commands, started as a user starts them.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>

#include "gallery/gallery.hpp"
#include "io/scratch.hpp"
#include "support/coupled_models.hpp"
#include "support/support.hpp"
#include "support/whitney.hpp"

namespace plinthos::test {
namespace {

using Values = std::vector<double>;

// Taken before main: what MPI_Init adds would tell a child that it is part of this MPI job.
const std::vector<std::string> first_environment = [] {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  return all;
}();

void run_shell(const std::string& script) {
  std::vector<std::string> words{"env", "-i"};
  words.insert(words.end(), first_environment.begin(), first_environment.end());
  words.insert(words.end(), {"sh", "-c", script});
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t k = 0; k < words.size(); ++k) pointers[k] = words[k].data();
  pid_t child = 0;
  ASSERT_EQ(posix_spawnp(&child, "env", nullptr, nullptr, pointers.data(), environ), 0);
  ASSERT_EQ(waitpid(child, nullptr, 0), child);
}

std::string backend_name() {
  return backend() == Backend::cuda ? "cuda" : "host";
}

std::string parameter_list(const std::string& name, const std::string& type,
                           const std::string& value) {
  return text("<ParameterList><Parameter name=\"", name, "\" type=\"", type, "\" value=\"", value,
              "\"/></ParameterList>");
}

std::string array_of(const Values& values) {
  std::string lines = text("%%MatrixMarket matrix array real general\n", values.size(), " 1\n");
  for (const double value : values) lines += text(value, '\n');
  return lines;
}

/// The matrix with rows (−1, 2, −1).
std::string second_differences(int n) {
  std::string lines = text("%%MatrixMarket matrix coordinate real symmetric\n", n, ' ', n, ' ',
                           2 * n - 1, "\n1 1 2\n");
  for (int i = 2; i <= n; ++i) lines += text(i, ' ', i - 1, " -1\n", i, ' ', i, " 2\n");
  return lines;
}

std::string coordinate_file(const Model& rows, GlobalIndex columns) {
  std::string lines = text("%%MatrixMarket matrix coordinate real general\n", rows.size, ' ',
                           columns, ' ', rows.entries.size(), '\n');
  for (const auto& [row, column, value] : rows.entries)
    lines += text(row + 1, ' ', column + 1, ' ', std::setprecision(17), value, '\n');
  return lines;
}

/// The parameter is the number of ranks.
class Commands : public WithScratchFolder, public testing::WithParamInterface<int> {
 protected:
  /// Runs the command in the scratch folder, and checks every rank's exit code.
  void expect_exit(int code, const std::string& command) {
    save("script", text("'" PLINTHOS_BIN "'/", command, " --backend=", backend_name(),
                        "\necho $? >>codes\n"));
    save("codes", "");
    const auto launcher = GetParam() > 1 ? text("mpiexec --oversubscribe -n ", GetParam()) : "";
    run_shell(text("cd '", path(""), "' && ", launcher, " sh script >output 2>&1 </dev/null"));
    output_ = contents(path("output"));
    std::string expected;
    for (int rank = 0; rank < GetParam(); ++rank) expected += text(code, '\n');
    EXPECT_EQ(contents(path("codes")), expected) << command << '\n' << output_;
  }

  void expect_printed_once(const std::string& words) const {
    const std::size_t first = output_.find(words);
    EXPECT_TRUE(first != std::string::npos && first == output_.rfind(words))
        << "'" << words << "' in:\n"
        << output_;
  }

  /// The numbers that follow the first mention of `words`.
  Values numbers_after(const std::string& words) const {
    std::istringstream rest(output_.substr(output_.find(words) + words.size()));
    return {std::istream_iterator<double>(rest), {}};
  }

  Values solution(int expected_columns = 1) const {
    std::ifstream file(path("x.mtx"));
    std::string banner;
    std::size_t rows = 0;
    int columns = 0;
    std::getline(file, banner) >> rows >> columns;
    Values x(std::istream_iterator<double>(file), {});
    EXPECT_EQ(banner, "%%MatrixMarket matrix array real general");
    EXPECT_TRUE(x.size() == rows * columns && columns == expected_columns);
    return x;
  }

  /// Of the solution file, for a problem of the gallery.
  double residual(const std::string& spec) const {
    const System system = gallery::create(spec);
    const Values x = solution();
    if (x.size() != system.rhs.size()) return NAN;
    const HostArray<double> product = multiply(system.matrix, x.data());
    double error = 0;
    double rhs = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      error = std::hypot(error, system.rhs[i] - product[i]);
      rhs = std::hypot(rhs, system.rhs[i]);
    }
    return error / rhs;
  }

  nlohmann::json report() const { return nlohmann::json::parse(contents(path("report.json"))); }

 private:
  std::string output_;
};

INSTANTIATE_TEST_SUITE_P(Ranks, Commands, testing::Values(1, 3), testing::PrintToStringParamName());

const std::string solve = "plinthos-solve --solution=x.mtx --report report.json ";

TEST_P(Commands, TakeTheGradientAndTheCurlOfFaceElements) {
  const WhitneyModel faces = grad_div(jittered_cube(6), uniform(0.1));
  Model points{faces.gradient.columns, {}};
  for (GlobalIndex v = 0; v < points.size; ++v) {
    for (int d = 0; d < 3; ++d) points.add(v, d, faces.vertices[v][d]);
  }
  save("A.mtx", coordinate_file(faces.A, faces.A.size));
  save("G.mtx", coordinate_file(faces.gradient.rows, faces.gradient.columns));
  save("C.mtx", coordinate_file(faces.curl->rows, faces.curl->columns));
  save("X.mtx", coordinate_file(points, 3));

  expect_exit(0, solve + "--matrix=A.mtx --gradient=G.mtx --curl=C.mtx --coordinates=X.mtx");
  EXPECT_EQ(report().at("method").get<std::string>(), "auxiliary space");
  EXPECT_LE(report().at("iterations").get<int>(), 22);
  for (const double product : faces.A.times(solution())) ASSERT_NEAR(product, 1, 1e-6);

  expect_exit(2, solve + "--matrix=A.mtx --gradient=G.mtx --coordinates=X.mtx");
  expect_printed_once("without a curl the gradient needs a row for each unknown");
  save("short.xml", parameter_list("Maximum Iterations", "int", "2"));
  expect_exit(1, solve + "--matrix=A.mtx --xml=short.xml --repeat=2");
  expect_printed_once("looks like curl-curl");
  EXPECT_NE(report().at("notes").dump().find("--gradient"), std::string::npos);
}

TEST_P(Commands, TakeTheFieldsAndASchurApproximation) {
  const CoupledModel flow = taylor_hood(8);
  const Model mass = pressure_mass(8);
  Model fields{flow.size, {}};
  for (GlobalIndex i = 0; i < flow.size; ++i) fields.add(i, 0, flow.fields[i]);
  save("A.mtx", coordinate_file(flow, flow.size));
  save("fields.mtx", coordinate_file(fields, 1));
  save("S.mtx", coordinate_file(mass, mass.size));

  expect_exit(0, solve + "--matrix=A.mtx --fields=fields.mtx --schur=S.mtx --save-method=m.xml");
  EXPECT_EQ(report().at("method").get<std::string>(), "field split");
  EXPECT_NE(contents(path("m.xml")).find("\"given\""), std::string::npos);
  for (const double product : flow.times(solution())) ASSERT_NEAR(product, 1, 1e-6);

  expect_exit(2, solve + "--matrix=A.mtx --schur=S.mtx");
  expect_printed_once("needs the fields too");
  expect_exit(2, solve + "--matrix=A.mtx --fields=fields.mtx --schur=A.mtx");
  expect_printed_once("a row for each unknown of the last field");
}

TEST_P(Commands, TheMethodThatRanIsSavedAsAListThatRunsAlike) {
  for (const std::string spec : {"elasticity:7", "convection:12"}) {
    expect_exit(0, solve + "--save-method=method.xml --problem=" + spec);
    const nlohmann::json history = report()["history"];
    EXPECT_NE(contents(path("method.xml")).find("level 1"), std::string::npos);
    expect_exit(0, solve + "--xml=method.xml --problem=" + spec);
    EXPECT_EQ(report()["history"], history) << spec;
  }
}

TEST_P(Commands, AListComposesAMethodThatNoPresetHas) {
  expect_exit(0,
              solve + "--problem=poisson7:14 --xml='" PLINTHOS_SOURCE "/xml-params/composed.xml'");
  EXPECT_EQ(report()["method"], "plain aggregation with Gauss-Seidel");
  EXPECT_EQ(report()["krylov"], "CG");
  EXPECT_LE(report()["iterations"], 20);
  EXPECT_LT(residual("poisson7:14"), 1.01e-8);
}

TEST_P(Commands, SolveAModelProblemAndReportTheTrueResidual) {
  expect_exit(0, solve + "--problem=elasticity:8 --repeat=2 --profile");
  expect_printed_once("all kernels");
  const nlohmann::json outcome = report();
  const double recomputed = residual("elasticity:8");
  EXPECT_LE(recomputed, 1e-8);
  EXPECT_NEAR(outcome.at("residual").get<double>(), recomputed, 1e-3 * recomputed);
  EXPECT_TRUE(outcome.at("converged").get<bool>());
  EXPECT_EQ(outcome.at("backend").get<std::string>(), backend_name());
  EXPECT_EQ(outcome.at("ranks").get<int>(), GetParam());
  EXPECT_FALSE(outcome.at("method").get<std::string>().empty());
  for (const char* key : {"iterations", "levels", "operator_complexity"}) {
    EXPECT_GT(outcome.at(key).get<double>(), 1) << key;
  }
  for (const char* key : {"setup_seconds", "solve_seconds"}) {
    EXPECT_GT(outcome.at(key).get<double>(), 0) << key;
  }
  const auto coarse_block = [&] {
    return report().at("hierarchy").at(1).at("block_size").get<int>();
  };
  EXPECT_EQ(coarse_block(), 6) << "coordinates give the rotations too";
  expect_exit(0, solve + "--problem=elasticity:8 --no-coordinates");
  EXPECT_EQ(coarse_block(), 3);
}

TEST_P(Commands, SolveAFileWhoseSolutionIsKnown) {
  constexpr int n = 400;
  save("caf\xE9 \"A\".mtx", second_differences(n));
  const std::string matrix = "'--matrix=caf\xE9 \"A\".mtx' ";
  expect_exit(0, solve + matrix);
  EXPECT_EQ(report().at("input").get<std::string>(), "caf\uFFFD \"A\".mtx");
  const Values parabola = solution();

  Values b(n);
  b.back() = n + 1;
  save("b.mtx", array_of(b));
  expect_exit(0, solve + matrix + "--rhs=b.mtx --block-size=2");
  EXPECT_EQ(report().at("hierarchy").at(0).at("block_size").get<int>(), 2);
  const Values line = solution();
  for (int i = 1; i <= n; ++i) {  // within the tolerance times ‖b‖·‖A⁻¹‖
    ASSERT_NEAR(parabola.at(i - 1), i * (n + 1 - i) / 2.0, 0.004);
    ASSERT_NEAR(line.at(i - 1), i, 0.07);
  }
}

TEST_P(Commands, SolveSeveralRightHandSidesAndStartFromTheirSolutions) {
  constexpr int n = 50;
  save("A.mtx", second_differences(n));
  save("b.mtx", text("%%MatrixMarket matrix coordinate real general\n", n, " 3 2\n", n, " 1 ",
                     n + 1, "\n1 3 ", n + 1, '\n'));
  expect_exit(0, solve + "--matrix=A.mtx --rhs=b.mtx");
  const Values x = solution(3);
  for (int i = 0; i < n; ++i) {
    EXPECT_NEAR(x.at(i), i + 1, 1e-3);
    EXPECT_EQ(x.at(n + i), 0);
    EXPECT_NEAR(x.at(2 * n + i), n - i, 1e-3);
  }
  EXPECT_EQ(report().at("columns").size(), 3U);
  save("guess.mtx", contents(path("x.mtx")));
  save("loose.xml", parameter_list("Residual Scaling", "string", "Norm of RHS"));
  expect_exit(0, solve + "--matrix=A.mtx --rhs=b.mtx --guess=guess.mtx --xml=loose.xml");
  EXPECT_EQ(report().at("iterations").get<int>(), 0);
  EXPECT_EQ(solution(3), x);
  expect_exit(2, solve + "--matrix=A.mtx --guess=guess.mtx");
  expect_printed_once("the guess is 50 x 3, but b is 50 x 1");
}

TEST_P(Commands, SolveHarwellBoeingAndHypresPartsAsTheyAreStored) {
  PLINTHOS_NEEDS_DATA();
  const std::string data = data_folder();
  expect_exit(0, solve + "--matrix=" + data + "/stored/sherman5.hb");
  const std::string parts = data + "/stored/hypre_beam_hex/";
  expect_exit(0, solve + "--matrix=" + parts + "A.IJ --rhs=" + parts + "b.IJ");
  const Values x = solution();
  const std::string whole = data + "/systems/hypre_beam_hex/";
  expect_exit(0, solve + "--matrix=" + whole + "A.mtx --rhs=" + whole + "b.mtx");
  const Values expected = solution();
  for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_NEAR(x.at(i), expected[i], 1e-5);
}

TEST_P(Commands, ShowTheirProgressWhileAReadIsSlow) {
  if (GetParam() > 1) return;  // a pipe has one reader
  save("A.mtx", second_differences(6));
  run_shell(text("cd '", path(""), "' && mkfifo slow && { (sleep 2; cat A.mtx) >slow & }"));
  expect_exit(0, solve + "--matrix=slow --progress");
  EXPECT_NE(contents(path("output")).find(" s: reading"), std::string::npos);
}

using Interrupts = WithScratchFolder;

// The signal for too large a file is sure to come in the middle of writing. Without shared memory,
// MPI's own files are smaller than the limit.
TEST_F(Interrupts, LeaveTheOldFileAndNoOther) {
  save("x.mtx", "old");
  run_shell(
      text("cd '", path(""),
           "' && ulimit -c 0 && ulimit -f 128 && PMIX_MCA_gds=hash OMPI_MCA_btl=self '" PLINTHOS_BIN
           "'/plinthos-solve --problem=poisson7:20 --backend=host --solution=x.mtx >output"));
  EXPECT_NE(contents(path("output")).find("converged"), std::string::npos);
  EXPECT_EQ(contents(path("x.mtx")), "old");
  EXPECT_EQ(file_count(), 2);
}

TEST_P(Commands, SolveWithFewerRowsThanRanks) {
  save("A.mtx", second_differences(2));
  expect_exit(0, solve + "--matrix=A.mtx");
  for (const int i : {0, 1}) EXPECT_NEAR(solution().at(i), 1, 2e-8);
}

TEST_P(Commands, KeepTheSolutionThatDidNotConverge) {
  save("short.xml", parameter_list("Maximum Iterations", "int", "2"));
  expect_exit(1, solve + "--problem=poisson7:12 --xml=short.xml");
  EXPECT_FALSE(report().at("converged").get<bool>());
  EXPECT_EQ(report().at("iterations").get<int>(), 2);
  EXPECT_NEAR(report().at("residual").get<double>() / residual("poisson7:12"), 1, 1e-6);
}

TEST_P(Commands, RefuseBadInputOnceAndWriteNothing) {
  save("A.mtx", second_differences(6));
  save("b.mtx", array_of({1, 2}));
  save("typo.xml", parameter_list("Maximum Iteration", "int", "2"));
  // Only the last rank sees that this pair is listed twice.
  save("full.mtx", "%%MatrixMarket matrix coordinate real symmetric\n6 6 2\n6 5 1\n5 6 1\n");
  const std::vector<std::pair<std::string, std::string>> causes{
      {"", "give --matrix=FILE or --problem"},
      {"--matrix=A.mtx --problem=poisson7:4", "not both"},
      {"--matrix=A.mtx --blocksize=2", "unknown option '--blocksize'"},
      {"--matrix=A.mtx --repeat=0", "--repeat must be a whole number"},
      {"--matrix=A.mtx --rhs=b.mtx", "b.mtx, line 2: the file is 2 x 1"},
      {"--matrix=A.mtx --xml=typo.xml", "Maximum Iterations"},
      {"--matrix=./x.mtx", "--solution and --matrix name the same file"},
      {"--matrix=full.mtx", "full.mtx, line 4: a second triangle"}};
  for (const auto& [flags, cause] : causes) {
    expect_exit(2, solve + flags);
    expect_printed_once(cause);
  }
  EXPECT_FALSE(std::filesystem::exists(path("x.mtx")));
  EXPECT_FALSE(std::filesystem::exists(path("report.json")));
}

TEST_P(Commands, FailOnAFullDisk) {
  for (const char* output : {"--solution", "--report"}) {
    expect_exit(2, text("plinthos-solve --problem=poisson7:12 ", output, "=/dev/full"));
    expect_printed_once("cannot write /dev/full: No space left on device");
  }
}

TEST_P(Commands, KeepTheLogThatTheReportIsSentTo) {
  expect_exit(0, "plinthos-solve --problem=poisson7:4 --report=/dev/stdout");
  expect_printed_once("\"operator_complexity\"");
  EXPECT_NE(contents(path("output")).front(), '{') << "the hierarchy comes first";
}

TEST_P(Commands, BenchmarkAgainstTheFasterPeer) {
  save("peers.tsv",
       "case\tpeer\ttotal ms\npoisson7:10\ta\t9000\npoisson7:10\tb\t4000\n"
       "elasticity:6\ta\t-\nelasticity:6\tb\t7000\n");
  expect_exit(0, "plinthos-benchmark poisson7:10 elasticity:6:coordinates=false --peers=peers.tsv");
  double product = 1;
  for (const auto& [name, peer] : {std::pair("poisson7:10", 4000), {"=false", 7000}}) {
    const Values row = numbers_after(name);
    ASSERT_EQ(row.size(), 12U);
    EXPECT_LE(row[11], row[6]) << "the memory without and with the Krylov vectors";
    EXPECT_NEAR(row[2], row[0] + row[1], 0.02);
    EXPECT_LE(row[4], 1e-8);
    EXPECT_EQ(row[8], peer);
    EXPECT_NEAR(row[9] * row[2], peer, 0.01 * (row[9] + row[2])) << "to the printed digits";
    product *= row[9];
  }
  EXPECT_NEAR(numbers_after("geometric mean of 2 ratios:").at(0) / std::sqrt(product), 1, 0.02);
}

TEST_P(Commands, TakeAnAmgxConfigurationAndPrintItsXml) {
  save("amgx.cfg",
       "config_version=2\nsolver(s)=FGMRES\ns:monitor_residual=1\ns:tolerance=1.23456789e-7\n"
       "s:convergence=RELATIVE_INI\ns:preconditioner(p)=AMG\np:max_iters=1\np:algorithm="
       "AGGREGATION\n"
       "p:selector=SIZE_4\np:smoother=MULTICOLOR_GS\np:presweeps=0\np:postsweeps=2\np:cycle=W\n");
  expect_exit(0, solve + "--problem=poisson7:12 --amgx-config=amgx.cfg");
  EXPECT_LE(residual("poisson7:12"), 1.23456789e-7);
  EXPECT_EQ(report().at("krylov").get<std::string>(), "GMRES");
  const Values configured = solution();
  expect_exit(0, "plinthos-solve --amgx-config=amgx.cfg --print-xml");
  expect_printed_once("1.23456789e-07");
  save("same.xml", contents(path("output")));
  expect_exit(0, solve + "--problem=poisson7:12 --xml=same.xml");
  EXPECT_EQ(solution(), configured);
}

TEST_P(Commands, StartFromTheGuessInAnAmgxFile) {
  save("A.mtx",
       "%%MatrixMarket matrix coordinate real general\n%%AMGX 1 diagonal rhs solution\n"
       "2 2 1\n1 2 1\n2\n4\n2\n11\n20\n2\n3\n5\n");
  expect_exit(0, solve + "--matrix=A.mtx");
  EXPECT_EQ(solution(), (Values{3, 5}));
  EXPECT_EQ(report().at("iterations").get<int>(), 0);
}

TEST_P(Commands, SolveTheSystemsThatPetscWrote) {
  PLINTHOS_NEEDS_DATA();
  const std::string stored = data_folder() + "/stored/petsc_";
  const std::string solve_stored = solve + "--matrix=" + stored;
  for (const auto& [rest, note] : std::vector<std::pair<std::string, std::string>>{
           {"aij.bin --coordinates=" + stored + "coords.bin", ""},
           {"aij.bin --nullspace=" + stored + "modes_vecs.bin", ""},
           {"aij.bin --nullspace=" + stored + "modes_mat.bin", ""},
           {"sbaij.bin --triangle=symmetric", ""},
           {"AAb.bin", "not read: a 432 x 432 Mat"},
           {"AIb.bin", "not read: an IS of"}}) {
    expect_exit(0, solve_stored + rest);
    const Values x = solution();
    ASSERT_EQ(x.size(), 432) << rest;
    for (std::size_t i = 0; i < x.size(); ++i) ASSERT_NEAR(x[i], i % 7 + 1, 1e-5) << rest;
    if (note.empty()) continue;
    expect_printed_once(note);
    EXPECT_NE(report().at("notes").dump().find(note), std::string::npos);
  }
  expect_exit(2, solve_stored + "sbaij.bin");
  expect_printed_once("--triangle=symmetric");
  expect_exit(0, solve_stored + "ns-real-int32-float64");
}

TEST_P(Commands, TakeTheBlockSizeFromTheCoordinates) {
  // Split evenly by rows, three ranks would part the unknowns of a node.
  constexpr int nodes = 200;
  save("A.mtx", second_differences(2 * nodes));
  std::string points = text("%%MatrixMarket matrix array real general\n", nodes, " 2\n");
  for (int k = 0; k < 2 * nodes; ++k) points += text(k < nodes ? k : k % 3, '\n');
  save("xy.mtx", points);
  expect_exit(0, solve + "--matrix=A.mtx --coordinates=xy.mtx");
  EXPECT_EQ(report().at("hierarchy").at(0).at("block_size").get<int>(), 2);
  const Values x = solution();
  expect_exit(0, solve + "--matrix=A.mtx --coordinates=xy.mtx --block-size=2");
  EXPECT_EQ(solution(), x);
  EXPECT_NEAR(x.at(0), nodes, 1e-3);  // x[i] = (i + 1)(n − i)/2
}

TEST_P(Commands, BenchmarkGoesOnAfterAFailure) {
  save("A.mtx", second_differences(300));
  save("short.xml", parameter_list("Maximum Iterations", "int", "1"));
  expect_exit(1, "plinthos-benchmark nonsense:3 ./:1 --xml=short.xml --xml=defaults --repeat=1");
  expect_printed_once("FAILED [defaults]: problem 'nonsense:3'");
  expect_printed_once("FAILED: iteration limit");
  expect_printed_once(" [defaults]\n");
  expect_exit(2, "plinthos-benchmark --suite=all");
  expect_printed_once("--suite must be main or general");
}

}  // namespace
}  // namespace plinthos::test
