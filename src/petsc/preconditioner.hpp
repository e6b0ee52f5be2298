// The data of a PC of type plinthos, on which a KSP of that type works too.
#pragma once

#include <memory>
#include <optional>

#include "petsc/hints.hpp"
#include "petsc/matrix.hpp"
#include "solver/option_row.hpp"

namespace plinthos::petsc {

/// Every call is collective.
class Preconditioner {
 public:
  explicit Preconditioner(PC pc) : pc_(pc) {}

  /// For PCSetUp: builds for Pmat as it is now.
  void set_up();

  /// The session for Pmat or its transpose, set up for this role. Where PETSc has left out
  /// PCSetUp after a change, as it does to reuse a preconditioner, only the matrix is new. It is
  /// null if the matrix was refused, and PETSc then knows that the PC has failed.
  Session* ready(Role wanted, bool is_transposed);

  void reset();
  /// The hierarchy, and what the setup has to say.
  std::string description() const;

  Settings settings;
  GivenHints hints;
  Role role = Role::fixed_operator;  ///< of the next setup

 private:
  void update(bool keeps_preconditioner);
  void build(Session& session, bool keeps_preconditioner);

  PC pc_;
  std::optional<Session> session_;
  Backend asked_backend_ = Backend::automatic;
  MatrixLoader loader_;
  std::vector<PetscInt64> revision_;  ///< of the matrix that was last given to the session
  bool is_built_afresh_ = false;      ///< the preconditioner was made for that matrix
  std::optional<Role> transposed_role_;
};

/// PETSc's constructors for the two types.
PetscErrorCode create_pc(PC pc);
PetscErrorCode create_ksp(KSP ksp);

constexpr const char* type_name = "plinthos";

/// Of a PC of that type.
Preconditioner& preconditioner_of(PC pc);

/// Prints to an ASCII viewer, line by line so that each is indented.
void view_lines(PetscViewer viewer, const std::string& lines);

}  // namespace plinthos::petsc
