// -pc_type plinthos: one fixed, linear application, for any of PETSc's Krylov methods.
#include <petsc/private/pcimpl.h>

#include <cmath>

#include "petsc/arrays.hpp"
#include "petsc/options.hpp"
#include "petsc/preconditioner.hpp"

namespace plinthos::petsc {
namespace {

template <bool is_transposed>
PetscErrorCode apply(PC pc, Vec r, Vec z) {
  return guard(pc, [&] {
    Session* session = preconditioner_of(pc).ready(Role::fixed_operator, is_transposed);
    if (session == nullptr) return check(VecSet(z, INFINITY));  // which ends PETSc's iteration
    const VecArray<const double> in(r, session->backend());
    const VecArray<double> out(z, session->backend());
    session->precondition(in.data(), out.data());
  });
}

PetscErrorCode set_coordinates(PC pc, PetscInt dimensions, PetscInt points, PetscReal* values) {
  return guard(pc,
               [&] { preconditioner_of(pc).hints.set_coordinates(dimensions, points, values); });
}

PetscErrorCode add_field(PC pc, const char* /*name*/, IS rows) {
  return guard(pc, [&] { preconditioner_of(pc).hints.fields.push_back(share(rows)); });
}

PetscErrorCode destroy(PC pc) {
  delete static_cast<Preconditioner*>(std::exchange(pc->data, nullptr));
  PetscCall(PetscObjectComposeFunction(object(pc), "PCSetCoordinates_C", nullptr));
  return PetscObjectComposeFunction(object(pc), "PCFieldSplitSetIS_C", nullptr);
}

}  // namespace

Preconditioner& preconditioner_of(PC pc) {
  return *static_cast<Preconditioner*>(pc->data);
}

void view_lines(PetscViewer viewer, const std::string& lines) {
  if (!is_a(viewer, PETSCVIEWERASCII)) return;
  std::istringstream rest(lines);
  for (std::string line; std::getline(rest, line);)
    check(PetscViewerASCIIPrintf(viewer, "  %s\n", line.c_str()));
}

PetscErrorCode create_pc(PC pc) {
  pc->ops->setup = [](PC self) { return guard(self, [&] { preconditioner_of(self).set_up(); }); };
  pc->ops->apply = apply<false>;
  pc->ops->applytranspose = apply<true>;
  pc->ops->setfromoptions = [](PC self, auto context) {
    return guard(self, [&] { read_database(context, preconditioner_of(self).settings); });
  };
  pc->ops->view = [](PC self, PetscViewer viewer) {
    return guard(self, [&] { view_lines(viewer, preconditioner_of(self).description()); });
  };
  pc->ops->reset = [](PC self) {
    return guard(self, [&] {
      preconditioner_of(self).reset();
      preconditioner_of(self).hints = {};
    });
  };
  pc->ops->destroy = destroy;
  PetscCall(guard(pc, [&] { pc->data = new Preconditioner(pc); }));
  PetscCall(PetscObjectComposeFunction(object(pc), "PCSetCoordinates_C", set_coordinates));
  return PetscObjectComposeFunction(object(pc), "PCFieldSplitSetIS_C", add_field);
}

}  // namespace plinthos::petsc
