#include "coarsening/given_fields.hpp"

#include "comm/sums.hpp"
#include "exec/primitives.hpp"
#include "sparse/import.hpp"
#include "sparse/regroup.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

GivenFields read_numbers(const Exec& exec, const Matrix& A, const ColumnsInput& input) {
  const Size rows = A.scalar_rows();
  if (input.columns != 1 || input.rows != rows || (rows > 0 && input.values == nullptr)) {
    throw InputError(text("the fields must be one column of ", rows, " rows here, not ",
                          input.columns, " of ", input.rows));
  }
  const Array<double> given = reach(exec, input.values, rows);
  const double* number = given.data();
  const Size bad = find_first(exec, rows, [=] PLINTHOS_DEVICE(Size k) {
    return !(number[k] >= 0 && number[k] < largest_block_size) || number[k] != floor(number[k]);
  });
  if (bad >= 0) {
    throw InputError({ErrorObject::matrix, A.partition.first() * A.height + bad},
                     text("the field of {row} is ", fetch(exec, number + bad),
                          ", but must be a whole number from 0 to ", largest_block_size - 1));
  }
  GivenFields fields{Array<Index>(exec, rows)};
  const auto last =
      reduce_over_ranks<Largest, 1>(exec, A.comm(), "read fields", rows,
                                    [=, to = fields.of_unknown.data()] PLINTHOS_DEVICE(Size k) {
                                      to[k] = static_cast<Index>(number[k]);
                                      return Values<1>{{number[k]}};
                                    });
  fields.count = static_cast<int>(last.at[0]) + 1;
  return fields;
}

Matrix read_schur(const Exec& exec, const Communicator& comm, const GivenFields& fields,
                  const MatrixInput& input) {
  const Size rows =
      select(exec, static_cast<Index>(fields.of_unknown.size()),
             [field = fields.of_unknown.data(), last = fields.count - 1] PLINTHOS_DEVICE(Index i) {
               return field[i] == last;
             })
          .size();
  if (input.rows != rows || input.block_size != 1) {
    throw InputError(text("the Schur approximation has ", input.rows, " rows here, but needs ",
                          rows, ": one for each unknown of the last field"));
  }
  Matrix schur = regroup(exec, import_matrix(exec, comm, input), 1);
  if (find_first(exec, schur.entries(), [value = schur.values.data()] PLINTHOS_DEVICE(Size k) {
        return !std::isfinite(value[k]);
      }) >= 0) {
    throw InputError("the Schur approximation has a NaN or an infinity");
  }
  return schur;
}

}  // namespace

std::shared_ptr<const GivenFields> import_fields(const Exec& exec, const Matrix& A,
                                                 const NearNullspaceInput& input) {
  const Communicator& comm = A.comm();
  const bool has_schur = comm.any(input.schur.has_value());
  if (!comm.any(input.fields.columns > 0)) {
    if (has_schur) throw InputError("a Schur approximation needs the fields too");
    return nullptr;
  }
  auto fields = std::make_shared<GivenFields>(read_numbers(exec, A, input.fields));
  if (has_schur)
    fields->schur = read_schur(exec, comm, *fields, input.schur.value_or(MatrixInput{}));
  return fields;
}

}  // namespace plinthos::PLINTHOS_BACKEND
