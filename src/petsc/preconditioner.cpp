#include "petsc/preconditioner.hpp"

#include <petsc/private/pcimpl.h>

#include <utility>

namespace plinthos::petsc {

void Preconditioner::set_up() {
  // PETSc 3.18 counts the conversion of a parallel BAIJ matrix as a change, and so asks again.
  if (!is_built_afresh_ || revision_ != revision_of(pc_->pmat)) update(false);
}

Session* Preconditioner::ready(Role wanted, bool is_transposed) {
  const bool has_new_role = std::exchange(role, wanted) != wanted;
  if (has_new_role || revision_ != revision_of(pc_->pmat)) update(!has_new_role);
  if (!session_ || !session_->has_preconditioner()) return nullptr;
  if (!is_transposed) return &*session_;
  Session& transposed = session_->transposed();
  if (transposed_role_ != role) build(transposed, false);
  transposed_role_ = role;
  return &transposed;
}

void Preconditioner::update(bool keeps_preconditioner) {
  MPI_Comm comm = PetscObjectComm(object(pc_));
  if (!session_ || asked_backend_ != settings.backend) {
    reset();
    session_.emplace(comm, settings.backend);
    asked_backend_ = settings.backend;
  }
  transposed_role_.reset();
  session_->forget();
  is_built_afresh_ = false;
  try {
    loader_.load(*session_, pc_->pmat, settings.storage);
    build(*session_, keeps_preconditioner);
    revision_ = revision_of(pc_->pmat);
    is_built_afresh_ = !keeps_preconditioner;
    check(PCSetFailedReason(pc_, PC_NOERROR));
  } catch (const InputError& error) {
    // A bad row is no error to PETSc: SNES and TS may recover from it by a shorter step.
    if (!error.data().place || pc_->erroriffailure == PETSC_TRUE) throw;
    revision_ = revision_of(pc_->pmat);
    check(PetscFPrintf(comm, PETSC_STDERR, "Plinthos: %s\n", error.what()));
    check(PCSetFailedReason(pc_, PC_SETUP_ERROR));
    return;
  }
  if (settings.prints_hierarchy) check(PetscPrintf(comm, "%s", description().c_str()));
}

void Preconditioner::build(Session& session, bool keeps_preconditioner) {
  PreconditionerOptions options = settings.preconditioner;
  if (keeps_preconditioner) options.reuse = Reuse::full;
  const auto block_size = get<PetscInt>(MatGetBlockSize, pc_->pmat);
  if (!options.block_size && 1 < block_size && block_size <= largest_block_size)
    options.block_size = static_cast<int>(block_size);
  System given;
  session.communicator().collectively(
      [&] { given = collect_hints(hints, pc_->mat, pc_->pmat, options.block_size.value_or(1)); });
  session.setup(options, given.near_nullspace(), role);
}

void Preconditioner::reset() {
  session_.reset();
  loader_ = {};
  revision_.clear();
  is_built_afresh_ = false;
}

std::string Preconditioner::description() const {
  if (!session_ || !session_->has_preconditioner()) return "Plinthos has not been set up\n";
  std::string lines = text(session_->setup_report());
  for (const std::string& note : session_->setup_report().notes) lines += note + '\n';
  return lines;
}

}  // namespace plinthos::petsc
