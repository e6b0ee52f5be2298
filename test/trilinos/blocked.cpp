// Operators in blocks, and the fields as user data.
#include <Plinthos_Stratimikos.hpp>
#include <Thyra_DefaultBlockedLinearOp.hpp>
#include <Thyra_DefaultScaledAdjointLinearOp.hpp>
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>
#include <Thyra_MultiVectorStdOps.hpp>
#include <Thyra_VectorStdOps.hpp>

#ifdef PLINTHOS_WITH_XPETRA
#include <Plinthos_Xpetra.hpp>
#include <Xpetra_MapExtractorFactory.hpp>
#endif

#include "models.hpp"
#include "support/coupled_models.hpp"

namespace plinthos::test {
namespace {

using Blocked = Plinthos::BlockedMatrix<>;
using ThyraOperator = RCP<const Thyra::LinearOpBase<double>>;

constexpr int cells = 8;
constexpr GlobalIndex displacements = 2L * (2 * cells + 1) * (2 * cells + 1);

/// Biot's equations, with each field spread evenly and numbered from 0, or else as in the whole.
struct Poroelastic {
  explicit Poroelastic(double stiffness = 1, bool has_whole_ids = false)
      : model(taylor_hood(cells, {stiffness, /*is_solid=*/true, 0, 0, /*mobility=*/1e-2})),
        shift(has_whole_ids ? 0 : displacements) {
    const auto comm = world();
    maps[0] = Teuchos::rcp(new Map(displacements, 0, comm));
    maps[1] = Teuchos::rcp(new Map(model.size - displacements, displacements - shift, comm));
  }

  RCP<CrsMatrix> block(int i, int j, double factor = 1) const {
    const auto A = Teuchos::rcp(new CrsMatrix(maps[i], model.entries.size() / cells));
    for (const Model::Entry& e : model.entries) {
      const Map::global_ordinal_type row = e.row - i * shift;
      const Map::global_ordinal_type column = e.column - j * shift;
      const double value = factor * e.value;
      const bool is_inside = (e.row >= displacements) == i && (e.column >= displacements) == j;
      if (is_inside && maps[i]->isNodeGlobalElement(row))
        A->insertGlobalValues(row, 1, &value, &column);
    }
    A->fillComplete(maps[j], maps[i]);
    return A;
  }

  Blocked::Blocks blocks() const {
    return {{{block(0, 0)}, {block(0, 1)}}, {{block(1, 0)}, {block(1, 1)}}};
  }

  /// With Bᵀ and −C as Thyra's expressions.
  ThyraOperator thyra() const {
    const auto wrap = [](const RCP<const Operator>& A) { return Thyra::createConstLinearOp(A); };
    const ThyraOperator B = wrap(block(1, 0));
    return Thyra::block2x2<double>(wrap(block(0, 0)), Thyra::adjoint(B), B,
                                   Thyra::scale(-1.0, wrap(block(1, 1, -1))));
  }

  RCP<MultiVector> modes() const {
    const auto vectors = Teuchos::rcp(new MultiVector(maps[0], model.modes.size()));
    for (auto row = maps[0]->getMinGlobalIndex(); row <= maps[0]->getMaxGlobalIndex(); ++row) {
      for (std::size_t m = 0; m < model.modes.size(); ++m)
        vectors->replaceGlobalValue(row, m, model.modes[m][row]);
    }
    return vectors;
  }

  CoupledModel model;
  GlobalIndex shift;
  std::array<RCP<const Map>, 2> maps;
};

std::string described(const Teuchos::Describable& object) {
  std::ostringstream out;
  object.describe(*Teuchos::fancyOStream(Teuchos::rcpFromRef(out)), Teuchos::VERB_HIGH);
  return out.str();
}

TEST(Blocked, ThyraOperatorsAreSolvedInEitherRoleAndReuseTheirSetup) {
  // Belos keeps vectors between solves, and Thyra's product vectors do not own their space.
  const std::array operators{Poroelastic(1).thyra(), Poroelastic(1.2).thyra()};
  for (const std::string kind : {"Linear Solver", "Preconditioner"}) {
    const auto list = Teuchos::parameterList();
    list->set("Linear Solver Type", "Belos").set(kind + " Type", "Plinthos");
    list->sublist(kind + " Types").set("Plinthos", *parameters());
    Stratimikos::DefaultLinearSolverBuilder builder;
    Stratimikos::enablePlinthos(builder);
    builder.setParameterList(list);
    const auto factory = builder.createLinearSolveStrategy("");
    const auto solver = factory->createOp();
    for (const ThyraOperator& A : operators) {
      Thyra::initializeOp(*factory, A, solver.ptr());
      const auto b = Thyra::createMember(A->range());
      const auto x = Thyra::createMember(A->domain());
      Thyra::randomize(-1.0, 1.0, b.ptr());
      Thyra::assign(x.ptr(), 0.0);
      const auto status = solver->solve(Thyra::NOTRANS, *b, x.ptr());
      EXPECT_LT(status.extraParameters->get<int>("Iteration Count"), 70) << kind;
      const double norm = Thyra::norm_2(*b);
      A->apply(Thyra::NOTRANS, *x, b.ptr(), -1, 1);
      EXPECT_LT(Thyra::norm_2(*b), 1e-8 * norm) << kind;
    }
    if (const auto* own = dynamic_cast<const Plinthos::ThyraSolver<>*>(solver.get())) {
      EXPECT_EQ(own->getSolverManager().getLastReuse(), "RP");
    }
  }
}

TEST(Blocked, TakesTheFirstBlocksModesAndASchurApproximation) {
  const Poroelastic system;
  const RCP<const CrsMatrix> A = Blocked::create(system.blocks());
  const auto iterations = [&](const ParameterList& data) {
    const auto list = parameters();
    list->sublist("Preconditioner").set("user data", data);
    const auto problem = problem_for(A);
    Plinthos::SolverManager<> solver(problem, list);
    EXPECT_EQ(solver.solve(), Belos::Converged);
    EXPECT_LT(residual(*problem, *A), 1e-8);
    const std::string report = described(solver);
    EXPECT_TRUE(rank() > 0 || report.find("field split") != std::string::npos) << report;
    return solver.getNumIters();
  };
  const int plain = iterations({});
  EXPECT_LT(iterations(ParameterList().set("Nullspace", system.modes())), plain);
  // C alone leaves out the solid's share, and so must do worse than the default.
  EXPECT_GT(iterations(ParameterList().set("Schur Approximation", system.block(1, 1, -1e-2))),
            plain);
}

TEST(Blocked, RefusesBlocksThatDoNotFit) {
  const Poroelastic system;
  Blocked::Blocks blocks = system.blocks();
  std::swap(blocks[0][1], blocks[1][0]);
  EXPECT_TRUE(refuses([&] { Blocked::create(blocks); }, "block (0, 1) has a row map"));
  blocks[0].pop_back();
  EXPECT_TRUE(refuses([&] { Blocked::create(blocks); }, "as many block columns"));
}

TEST(Blocked, FieldsFollowTheRowsOfAnyMap) {
  const CoupledModel model = darcy(12);
  const auto A = matrix_of(model, Spread::cyclic);
  const auto fields = Teuchos::rcp(new MultiVector(A->getRowMap(), 1));
  const auto list = parameters();
  list->sublist("Preconditioner").sublist("user data").set("Fields", fields);
  for (GlobalIndex row = 0; row < model.size; ++row) {
    if (A->getRowMap()->isNodeGlobalElement(row))
      fields->replaceGlobalValue(row, 0, model.fields[row]);
  }
  const auto problem = problem_for(A);
  Plinthos::SolverManager<> solver(problem, list);
  EXPECT_EQ(solver.solve(), Belos::Converged);
  EXPECT_LT(solver.getNumIters(), 25);
  if (A->getRowMap()->isNodeGlobalElement(7)) fields->replaceGlobalValue(7, 0, -2);
  EXPECT_TRUE(refuses([&] { Plinthos::SolverManager<>(problem, list).solve(); }, "row 7 is -2"));
}

#ifdef PLINTHOS_WITH_XPETRA
TEST(Blocked, AnXpetraMatrixKeepsItsProduct) {
  using LO = Map::local_ordinal_type;
  using Node = Map::node_type;
  const Poroelastic system(1, /*has_whole_ids=*/true);
  Teuchos::Array<GO> ids;  // in another order than the blocks'
  for (const auto& map : {system.maps[1], system.maps[0]}) {
    for (GO id = map->getMinGlobalIndex(); id <= map->getMaxGlobalIndex(); ++id) ids.push_back(id);
  }
  const RCP<const Map> whole = Teuchos::rcp(new Map(system.model.size, ids(), 0, world()));
  const auto fields = Xpetra::MapExtractorFactory<double, LO, GO, Node>::Build(
      Xpetra::toXpetra(whole),
      {Xpetra::toXpetra(system.maps[0]), Xpetra::toXpetra(system.maps[1])});
  RCP<const Xpetra::MapExtractor<double, LO, GO, Node>> extractor = fields;
  Xpetra::BlockedCrsMatrix<double, LO, GO, Node> blocked(extractor, extractor, 1);
  for (const int i : {0, 1}) {
    for (const int j : {0, 1}) {
      const RCP<Xpetra::CrsMatrix<double, LO, GO, Node>> block =
          Teuchos::rcp(new Xpetra::TpetraCrsMatrix<double, LO, GO, Node>(system.block(i, j)));
      blocked.setMatrix(i, j, Teuchos::rcp(new Xpetra::CrsMatrixWrap<double, LO, GO, Node>(block)));
    }
  }
  blocked.fillComplete();
  const auto problem = problem_for(Plinthos::createBlockedMatrix(blocked));
  Plinthos::SolverManager<> solver(problem, parameters());
  EXPECT_EQ(solver.solve(), Belos::Converged);
  const auto product = Teuchos::rcp(new MultiVector(whole, 1));
  blocked.apply(*Xpetra::toXpetra(problem->getLHS()), *Xpetra::toXpetra(product));
  EXPECT_LT(distance(*product, *problem->getRHS()), 1e-8);
}
#endif

}  // namespace
}  // namespace plinthos::test
