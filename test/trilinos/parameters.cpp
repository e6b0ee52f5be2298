#include "trilinos/parameters.hpp"

#include <BelosTypes.hpp>
#include <Teuchos_ParameterList.hpp>
#include <Teuchos_XMLParameterListCoreHelpers.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>

#include "driver/parameter_file.hpp"
#include "solver/option_comparison.hpp"
#include "solver/option_table.hpp"
#include "support/support.hpp"
#include "trilinos/solver_list.hpp"
#include "trilinos/valid_list.hpp"

namespace plinthos {
namespace {

using Teuchos::ParameterList;

template <class Value>
ParameterList list_with(const std::string& path, const Value& value) {
  const std::size_t slash = path.find('/');
  if (slash == std::string::npos) return ParameterList().set(path, value);
  return ParameterList().set(path.substr(0, slash), list_with(path.substr(slash + 1), value));
}

template <class Value>
testing::AssertionResult refuses(const std::string& path, const Value& value,
                                 const std::string& expected) {
  return test::refuses([&] { read_settings(list_with(path, value)); }, expected);
}

TEST(Parameters, TheReferencePageIsCurrent) {
  std::ifstream page(PLINTHOS_SOURCE "/docs/parameters.md");
  EXPECT_TRUE(text(page.rdbuf()) == parameter_reference())
      << "write it anew with: cmake --build build --target parameter_docs";
}

TEST(Parameters, EachShippedFileIsValid) {
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator(PLINTHOS_SOURCE "/xml-params")) {
    EXPECT_NO_THROW(driver::read_parameter_file(file.path())) << file.path();
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST(Parameters, AFileReachesTheOptions) {
  const Options options =
      driver::read_parameter_file(PLINTHOS_SOURCE "/xml-params/muelu_style.xml");
  const MultigridOptions& amg = options.preconditioner.multigrid;
  EXPECT_EQ(options.krylov.method, KrylovMethod::cg);
  EXPECT_EQ(amg.max_coarse_size, 500);
  EXPECT_EQ(amg.coarsening.prolongation, Prolongation::smoothed);
  EXPECT_EQ(amg.smoother.type, SmootherType::chebyshev);
  EXPECT_EQ(amg.smoother.sweeps, 3);
}

TEST(Parameters, ABadFileIsNamed) {
  const std::string path = testing::TempDir() + "plinthos_bad_parameters.xml";
  const auto read = [&] { driver::read_parameter_file(path); };
  for (const char* content : {"<ParameterList", "<ParameterList><Parameter/></ParameterList>"}) {
    std::ofstream(path) << content;
    EXPECT_TRUE(test::refuses(read, path + ": not a Teuchos XML parameter list")) << content;
  }
  std::ofstream(path) << "";
  EXPECT_TRUE(test::refuses(read, path + ": the file is empty"));
  std::filesystem::remove(path);
  EXPECT_TRUE(test::refuses(read, path + ": No such file"));
}

TEST(Parameters, AFileMayBeYaml) {
  const std::string path = testing::TempDir() + "plinthos_parameters.yaml";
  std::ofstream(path) << "Plinthos:\n  Krylov Method: GMRES\n  Preconditioner:\n"
                         "    'coarse: max size': 70\n";
  const Options options = driver::read_parameter_file(path);
  EXPECT_EQ(options.krylov.method, KrylovMethod::gmres);
  EXPECT_EQ(options.preconditioner.multigrid.max_coarse_size, 70);
  std::ofstream(path) << "Plinthos: [";
  EXPECT_TRUE(test::refuses([&] { driver::read_parameter_file(path); },
                            "not a Teuchos YAML parameter list"));
  std::filesystem::remove(path);
}

TEST(Parameters, TheValidListHoldsTheDefaults) {
  const Settings settings = read_settings(valid_parameters());
  EXPECT_EQ(settings.krylov.tolerance, 1e-8);
  EXPECT_EQ(settings.krylov.max_iterations, 1000);
  EXPECT_EQ(settings.krylov.scale, ResidualScale::automatic);
  EXPECT_EQ(settings.backend, Backend::automatic);
  EXPECT_FALSE(settings.krylov.restart || settings.preconditioner.block_size);
}

TEST(Parameters, TheValidListServesTeuchossValidation) {
  ParameterList list;
  list.set("Num Blocks", 40).set("Maximum Iterations", 1e2).set("Maximum Restarts", "auto");
  list.set("Verbosity", Belos::FinalSummary).set("Output Style", Belos::Brief).set("Block Size", 2);
  list.set("Output Stream", Teuchos::rcpFromRef(std::cerr)).set("Timer Label", "pressure");
  list.sublist("Preconditioner").set("number of equations", 3);
  list.sublist("Preconditioner").sublist("user data").set("Coordinates", Teuchos::rcp(new int));
  list.validateParametersAndSetDefaults(valid_parameters());
  EXPECT_EQ(list.get<int>("Num Blocks"), 40);
  EXPECT_EQ(list.get<int>("Maximum Iterations"), 100);
  EXPECT_EQ(list.get<int>("Maximum Restarts"), -1);
  EXPECT_EQ(list.get<int>("Verbosity"), 8);
  EXPECT_EQ(list.get<double>("Convergence Tolerance"), 1e-8);
  EXPECT_EQ(list.sublist("Preconditioner").get<int>("smoother: pre sweeps"), -1);
  const Settings settings = read_settings(list);
  EXPECT_EQ(settings.krylov.restart, 40);
  EXPECT_EQ(settings.preconditioner.block_size, 3);
  EXPECT_FALSE(settings.max_restarts || settings.preconditioner.method);

  EXPECT_TRUE(test::refuses(
      [] { list_with("Num Blocks", 0).validateParameters(valid_parameters()); }, "from 1 up"));
  EXPECT_THROW(list_with("Num Block", 9).validateParameters(valid_parameters()),
               Teuchos::Exceptions::InvalidParameterName);
}

TEST(Parameters, FilledInDefaultsOverrideNothing) {
  for (const char* place : {"", "Preconditioner/"}) {
    ParameterList list = list_with(text(place, "smoother: params/chebyshev: degree"), 3);
    list.validateParametersAndSetDefaults(valid_flat_parameters());
    EXPECT_EQ(read_settings(as_solver_list(list)).preconditioner.multigrid.smoother.sweeps, 3);
  }
}

TEST(Parameters, TheValidListReadsBackFromXml) {
  const std::string path = testing::TempDir() + "plinthos_valid_parameters.xml";
  Teuchos::writeParameterListToXmlFile(valid_parameters(), path);
  const Options options = driver::read_parameter_file(path);
  EXPECT_TRUE(have_same_method(options.preconditioner, {}));
  std::filesystem::remove(path);
}

TEST(Parameters, AMisspeltKeyIsShownItsName) {
  std::mt19937 random(1);
  for (const OptionRow& row : option_table()) {
    std::string path = row.path;
    const std::size_t name = path.rfind('/') + 1;
    path[name + random() % (path.size() - name)] = '#';
    EXPECT_TRUE(refuses(path, 1, text(path, "\": the nearest valid name is \"", row.path, '"')));
  }
}

TEST(Parameters, AMisplacedKeyIsShownItsPlace) {
  EXPECT_TRUE(refuses("max levels", 3, "\"Preconditioner/max levels\""));
  EXPECT_TRUE(refuses("Preconditioner/Verbosity", 3, "name is \"Verbosity\""));
  EXPECT_TRUE(refuses("Precondtioner/max levels", 3, "name is \"Preconditioner\""));
  EXPECT_TRUE(refuses("Preconditioner", "AMG", "must be a sublist"));
  EXPECT_TRUE(refuses("Backend/type", "host", "must be a value"));
}

TEST(Parameters, ABadValueIsRefusedWithItsRange) {
  for (const OptionRow& row : option_table()) {
    EXPECT_TRUE(refuses(row.path, "3 or so", row.path));
    EXPECT_TRUE(refuses(row.path, -7, row.path));
    EXPECT_TRUE(refuses(row.path, std::nan(""), row.path));
  }
  EXPECT_TRUE(refuses("Preconditioner/number of equations", 65, "from 1 to 64"));
  EXPECT_TRUE(refuses("Maximum Iterations", 2.5, "an integer"));
  EXPECT_TRUE(refuses("Maximum Iterations", 1LL << 40, "an integer"));
  EXPECT_TRUE(refuses("Backend", "cdua", "nearest is \"cuda\""));
  EXPECT_TRUE(refuses("Num Blocks", Teuchos::Array<int>(2), "give a number"));
}

TEST(Parameters, NumbersComeInAnyType) {
  EXPECT_EQ(read_settings(list_with("Convergence Tolerance", 1)).krylov.tolerance, 1);
  EXPECT_EQ(read_settings(list_with("Convergence Tolerance", 0.5F)).krylov.tolerance, 0.5);
  EXPECT_EQ(read_settings(list_with("Convergence Tolerance", "1e-3")).krylov.tolerance, 1e-3);
  EXPECT_EQ(read_settings(list_with("Maximum Iterations", 1e3)).krylov.max_iterations, 1000);
  EXPECT_EQ(read_settings(list_with("Num Blocks", std::size_t{7})).krylov.restart, 7);
  EXPECT_EQ(read_settings(list_with("Verbosity", Belos::FinalSummary)).verbosity, 8);
}

TEST(Parameters, TheExplicitScalingWins) {
  ParameterList list = valid_parameters();
  list.set("Implicit Residual Scaling", "None");
  EXPECT_EQ(read_settings(list).krylov.scale, ResidualScale::none);
  list.set("Explicit Residual Scaling", "norm of rhs");
  EXPECT_EQ(read_settings(list).krylov.scale, ResidualScale::rhs);
}

TEST(Parameters, RestartsLimitOnlyGmres) {
  ParameterList list;
  list.set("Num Blocks", 10).set("Maximum Restarts", 2);
  EXPECT_EQ(read_settings(list).krylov.max_iterations, 1000);
  EXPECT_EQ(read_settings(list.set("Krylov Method", "GMRES")).krylov.max_iterations, 30);
}

TEST(Parameters, APreconditionerTakesAFlatList) {
  ParameterList flat;
  flat.set("Backend", "host").set("max levels", 3);
  flat.sublist("smoother: params").set("chebyshev: degree", 4);
  const Settings settings = read_settings(as_solver_list(flat));
  EXPECT_EQ(settings.backend, Backend::host);
  EXPECT_EQ(settings.preconditioner.multigrid.max_levels, 3);
  EXPECT_EQ(settings.preconditioner.multigrid.smoother.sweeps, 4);
}

}  // namespace
}  // namespace plinthos
