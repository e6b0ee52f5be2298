// NOX solves -Δu + u³ = f. Its linear solver comes from Stratimikos's XML, which names Plinthos as
// the solver or as the preconditioner.
#include <NOX.H>
#include <NOX_Thyra.H>

#include <Plinthos_Stratimikos.hpp>
#include <Teuchos_XMLParameterListCoreHelpers.hpp>
#include <Thyra_StateFuncModelEvaluatorBase.hpp>

#include "reaction.hpp"

using Extraction =
    Thyra::TpetraOperatorVectorExtraction<double, Map::local_ordinal_type, GO, Map::node_type>;

class Model : public Thyra::StateFuncModelEvaluatorBase<double> {
 public:
  using Space = RCP<const Thyra::VectorSpaceBase<double>>;
  using SolverFactory = RCP<const Thyra::LinearOpWithSolveFactoryBase<double>>;

  explicit Model(SolverFactory factory) : factory_(std::move(factory)) {}

  Space get_x_space() const override { return space_; }
  Space get_f_space() const override { return space_; }
  SolverFactory get_W_factory() const override { return factory_; }
  RCP<Thyra::LinearOpBase<double>> create_W_op() const override {
    return Thyra::createLinearOp(RCP<Operator>(Reaction::new_jacobian()), space_, space_);
  }

  InArgs<double> createInArgs() const override {
    InArgsSetup<double> in;
    in.setModelEvalDescription("reaction");
    in.setSupports(IN_ARG_x);
    return in;
  }

 private:
  OutArgs<double> createOutArgsImpl() const override {
    OutArgsSetup<double> out;
    out.setModelEvalDescription("reaction");
    out.setSupports(OUT_ARG_f);
    out.setSupports(OUT_ARG_W_op);
    return out;
  }

  void evalModelImpl(const InArgs<double>& in, const OutArgs<double>& out) const override {
    const auto u = Extraction::getConstTpetraVector(in.get_x());
    if (!out.get_f().is_null()) reaction_.residual(*u, *Extraction::getTpetraVector(out.get_f()));
    if (out.get_W_op().is_null()) return;
    Operator& J = *Extraction::getTpetraOperator(out.get_W_op());
    Reaction::jacobian(*u, dynamic_cast<Reaction::Matrix&>(J));
  }

  Reaction reaction_;
  Space space_ = Thyra::createVectorSpace<double>(reaction_.map());
  SolverFactory factory_;
};

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  Stratimikos::DefaultLinearSolverBuilder builder;
  Stratimikos::enablePlinthos(builder);
  builder.setParameterList(Teuchos::getParametersFromXmlFile(file_argument(argc, argv)));
  const auto model = rcp(new Model(builder.createLinearSolveStrategy("")));

  const auto guess = Thyra::createMember(model->get_x_space());
  guess->assign(0);
  const auto group = rcp(new NOX::Thyra::Group(NOX::Thyra::Vector(*guess), model));
  const auto ends = rcp(new NOX::StatusTest::Combo(
      NOX::StatusTest::Combo::OR,
      rcp(new NOX::StatusTest::NormF(1e-10, NOX::StatusTest::NormF::Unscaled)),
      rcp(new NOX::StatusTest::MaxIters(20))));
  const auto params = Teuchos::parameterList();
  params->sublist("Printing").set("Output Information", 0);
  params->sublist("Direction").sublist("Newton").sublist("Linear Solver").set("Tolerance", 1e-6);
  const auto newton = NOX::Solver::buildSolver(group, ends, params);
  if (newton->solve() != NOX::StatusTest::Converged) return EXIT_FAILURE;

  const auto& solution = dynamic_cast<const NOX::Thyra::Vector&>(newton->getSolutionGroup().getX());
  const auto u = Extraction::getConstTpetraVector(solution.getThyraRCPVector());
  MultiVector F(u->getMap(), 1);
  const double norm = Reaction().residual(*u, F);
  if (u->getMap()->getComm()->getRank() == 0)
    std::cout << "|F| = " << norm << " after " << newton->getNumIterations() << " Newton steps\n";
  return norm < 1e-10 ? EXIT_SUCCESS : EXIT_FAILURE;
}
