#include "io/foreign_formats.hpp"

#include <array>

#include "exec/error.hpp"
#include "io/number.hpp"
#include "io/words.hpp"
#include "solver/option_row.hpp"

namespace plinthos::io {
namespace {

/// The path as one word of a shell command, which no program takes for an option.
std::string shell_word(const std::string& path) {
  std::string word = path[0] == '-' ? "'./" : "'";
  for (const char c : path) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + '\'';
}

/// A command that writes the Python expression's matrix to FILE.mtx. In it, f is the file's path.
std::string by_scipy(const std::string& matrix, const std::string& preparation = "") {
  return "this writes it as Matrix Market, with .mtx added to its name:\n  python3 -c 'import sys, "
         "numpy as np, scipy.io as io, scipy.sparse as sp; f = sys.argv[1]; " +
         preparation + "io.mmwrite(f + \".mtx\", " + matrix + ", precision=17)' {}";
}

struct Foreign {
  std::string name;
  std::string remedy;  ///< with {} for the path
};

std::optional<Foreign> by_signature(std::string_view head) {
  struct Signature {
    std::string_view bytes;
    Foreign format;
    std::size_t at = 0;
  };
  const auto unpacking = [](const char* command) { return text("unpack it:\n  ", command, " {}"); };
  const std::string as_binary = "save it with -mat_view binary:FILE or -vec_view binary:FILE";
  const std::array<Signature, 15> signatures{{
      {"MATLAB 5",
       {"a MATLAB file",
        by_scipy("A",
                 "v = io.loadmat(f, simplify_cells=True); v = v.get(\"Problem\", v); "
                 "A = v[\"A\"]; A = A.reshape(A.shape[0], -1); ") +
            "\n(put the variable's name for \"A\")"}},
      {"MATLAB 7",
       {"a MATLAB file in HDF5", "save it again in MATLAB:\n  save('A.mat', 'A', '-v7')"}},
      {"\x89HDF",
       {"an HDF5 file", "load it with h5py, and write it with scipy.io.mmwrite(\"A.mtx\", A)"}},
      {"PK\3\4",
       {"a zip archive, such as SciPy's .npz",
        "unzip it or, if it is an .npz, " + by_scipy("sp.load_npz(f)")}},
      {"\x93NUMPY", {"a NumPy array", by_scipy("a.reshape(len(a), -1)", "a = np.load(f); ")}},
      {"ustar", {"a tar archive", unpacking("tar -xf")}, 257},
      {"BZh", {"compressed by bzip2", unpacking("bunzip2 -k")}},
      {"\xFD\x37zXZ", {"compressed by xz", unpacking("unxz -k")}},
      {"\x28\xB5\x2F\xFD", {"compressed by zstd", unpacking("unzstd")}},
      {"\x1F\x9D", {"compressed by compress", unpacking("gunzip -k")}},
      {"\x1F\x8B", {"compressed by gzip twice", unpacking("gunzip -k")}},
      {"Mat Object", {"PETSc's ASCII view", as_binary}},
      {"Vec Object", {"PETSc's ASCII view", as_binary}},
      {"%Mat Object", {"PETSc's MATLAB view", as_binary}},
      {"version https://git-lfs", {"a pointer of Git LFS", "fetch the file:\n  git lfs pull"}},
  }};
  for (const auto& [bytes, format, at] : signatures) {
    if (head.size() >= at && head.substr(at, bytes.size()) == bytes) return format;
  }
  return {};
}

/// Numbers with no banner before them. They say neither the size nor where indices start.
std::optional<Foreign> by_first_numbers(std::string_view head) {
  for (std::string line : split(without_byte_order_mark(head), '\n')) {
    if (lower_case(line).find("matrixmarket") != std::string::npos) return {};
    const bool has_commas = line.find(',') != std::string::npos;
    std::replace(line.begin(), line.end(), ',', ' ');
    std::string_view rest = line;
    std::string_view word = take_word(rest);
    if (word.empty() || word[0] == '%' || word[0] == '#') continue;
    int numbers = 0;
    for (; to_real(word); word = take_word(rest)) ++numbers;
    if (!word.empty()) return {};
    const std::string table =
        text(R"(t = np.loadtxt(f, comments=["%", "#"], ndmin=2, encoding="utf-8-sig")",
             has_commas ? R"(, delimiter=",")" : "", "); ");
    if (numbers != 3) return Foreign{"a table of numbers with no banner", by_scipy("t", table)};
    return Foreign{
        "a list of triplets with no banner",
        "if it starts with the sizes, put '%%MatrixMarket matrix coordinate real general' before "
        "them. If each line is a row, a column and a value, " +
            by_scipy("sp.coo_matrix((t[:, 2], tuple(ij - ij.min())))",
                     table + "ij = t[:, :2].T.astype(int); ") +
            "\n(for a table of points, write t in place of the sp.coo_matrix)"};
  }
  return {};
}

}  // namespace

void refuse_foreign_format(const std::string& path, std::string_view head) {
  std::optional<Foreign> format = by_signature(head);
  if (!format) format = by_first_numbers(head);
  if (!format) return;
  std::string& remedy = format->remedy;
  if (const std::size_t mark = remedy.find("{}"); mark != std::string::npos)
    remedy.replace(mark, 2, shell_word(path));
  throw InputError(text(path, " is ", format->name, ", which Plinthos does not read; ", remedy));
}

}  // namespace plinthos::io
