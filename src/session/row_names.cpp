#include "session/row_names.hpp"

#include <numeric>

namespace plinthos {

void naming_rows(const Communicator& comm, const RowNamesOf& names_of,
                 const std::function<void()>& call) {
  try {
    call();
  } catch (const InputError& error) {
    ErrorData data = error.data();
    // A row that has a name belongs to another solver, which ran inside this one.
    if (!data.place || !data.row_name.empty()) throw;
    const RowNames names = names_of(data.place->object);
    const std::vector<Size> counts = comm.all_gather(std::vector<Size>{names.rows});
    const Size local =
        data.place->row - std::accumulate(counts.begin(), counts.begin() + comm.rank(), Size{0});
    const std::string mine = 0 <= local && local < names.rows ? names.name(local) : "";
    const std::vector<char> owners = comm.all_gather(std::vector<char>(mine.begin(), mine.end()));
    data.row_name.assign(owners.begin(), owners.end());
    throw InputError(std::move(data));
  }
}

std::string place_in_block(Size i, int block_size, GlobalIndex block_row) {
  if (block_size == 1) return "";
  return text(" (component ", i % block_size, " of block row ", block_row, ')');
}

}  // namespace plinthos
