#include "amgx/keys.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <limits>
#include <map>

#include "exec/error.hpp"
#include "io/number.hpp"
#include "io/words.hpp"
#include "solver/option_row.hpp"

namespace plinthos::amgx {
namespace {

struct Key {
  Value initial;
  std::vector<std::string> choices;  ///< for a name; empty for any text
  double least = 0;
  double most = 0;
  bool is_whole = false;
};

Key integer(int initial, int least, int most = INT_MAX) {
  return {1.0 * initial, {}, 1.0 * least, 1.0 * most, true};
}

Key real(double initial, double most = std::numeric_limits<double>::max()) {
  return {initial, {}, 0, most};
}

Key choice(const char* initial, const char* choices) {
  return {initial, io::split(choices, ' ')};
}

Key solver(const char* initial) {
  return choice(
      initial,
      "AMG CG PCG PCGF BICGSTAB PBICGSTAB GMRES FGMRES IDR IDRMSYNC BLOCK_JACOBI JACOBI_L1 "
      "CF_JACOBI GS FIXCOLOR_GS MULTICOLOR_GS MULTICOLOR_DILU MULTICOLOR_ILU CHEBYSHEV "
      "CHEBYSHEV_POLY POLYNOMIAL KPZ_POLYNOMIAL KACZMARZ DENSE_LU_SOLVER NOSOLVER");
}

const std::map<std::string, Key>& active_keys() {
  static const Key off = integer(0, INT_MIN);
  static const std::map<std::string, Key> keys = {
      {"solver", solver("AMG")},
      {"preconditioner", solver("AMG")},
      {"smoother", solver("BLOCK_JACOBI")},
      {"coarse_solver", solver("DENSE_LU_SOLVER")},
      {"max_iters", integer(100, 0)},
      {"monitor_residual", off},
      {"convergence", choice("ABSOLUTE",
                             "ABSOLUTE RELATIVE_INI RELATIVE_INI_CORE RELATIVE_MAX "
                             "RELATIVE_MAX_CORE COMBINED_REL_INI_ABS")},
      {"tolerance", real(1e-12)},
      {"alt_rel_tolerance", real(1e-12)},
      {"norm", choice("L2", "L1 L1_SCALED L2 LMAX")},
      {"use_scalar_norm", off},
      {"store_res_history", off},
      {"print_solve_stats", off},
      {"print_grid_stats", off},
      {"print_config", off},
      {"obtain_timings", off},
      {"verbosity_level", integer(3, 0)},
      {"exception_handling", off},
      {"gmres_n_restart", integer(20, 1)},
      {"algorithm", choice("CLASSICAL", "CLASSICAL AGGREGATION ENERGYMIN")},
      {"selector", choice("PMIS",
                          "SIZE_2 SIZE_4 SIZE_8 MULTI_PAIRWISE PARALLEL_GREEDY_SELECTOR GEO DUMMY "
                          "PMIS HMIS AGGRESSIVE_PMIS AGGRESSIVE_HMIS CR")},
      {"aggregation_passes", integer(3, 0)},
      {"cycle", choice("V", "V W F CG CGF")},
      {"max_levels", integer(100, 1)},
      {"min_coarse_rows", integer(2, 0)},
      {"dense_lu_num_rows", integer(128, 0)},
      {"presweeps", integer(1, 0)},
      {"postsweeps", integer(1, 0)},
      {"relaxation_factor", real(0.9, 2)},
      {"symmetric_GS", off},
      {"chebyshev_polynomial_order", integer(5, 0)},
      {"structure_reuse_levels", off},
      {"block_format", choice("ROW_MAJOR", "ROW_MAJOR COL_MAJOR")},
      {"block_convert", integer(0, 0, largest_block_size)},
      {"rhs_from_a", off},
      {"matrix_writer", choice("matrixmarket", "matrixmarket binary")},
      {"plinthos_method", choice("CONFIGURED", "CONFIGURED DEFAULT")},
      {"plinthos_dump", {"", {}}},
  };
  return keys;
}

const std::vector<std::string>& inert_keys() {
  static const std::vector<std::string> keys = io::split(
      "GS_L1_variant affinity_iterations affinity_vectors aggregate_size "
      "aggregation_edge_weight_component aggressive_interpolator aggressive_levels "
      "aggressive_selector amg_consolidation_flag amg_host_levels_rows boundary_coloring "
      "cf_smoothing_mode cheby_max_lambda cheby_min_lambda chebyshev_lambda_estimate_mode "
      "coarseAgenerator coarseAgenerator_coarse coarse_smoother coarsen_threshold coarsest_sweeps "
      "coloring_custom_arg coloring_level coloring_try_remove_last_colors communicator "
      "complex_conversion convergence_analysis cusparse_spgemm_alg cusparse_spgemm_fraction "
      "cycle_iters dense_lu_max_rows determinism_flag device_alloc_scaling_factor "
      "device_alloc_scaling_threshold device_consolidation_pool_size "
      "device_mem_pool_max_alloc_size device_mem_pool_size device_mem_pool_size_limit "
      "energymin_interpolator energymin_selector error_scaling exact_coarse_solve filter_weights "
      "filter_weights_alpha fine_level_consolidation fine_levels fine_smoother finest_sweeps "
      "full_ghost_level geometric_dim ghost_offdiag_limit gmres_krylov_dim halo_coloring "
      "handshaking_phases high_priority_stream ilu_sparsity_level initial_color "
      "insert_diag_while_reordering intensive_smoothing interp_max_elements "
      "interp_truncation_factor interpolator jacobi_iters kaczmarz_coloring_needed kpz_mu "
      "kpz_order late_rejection matrix_coloring_scheme matrix_consolidation_lower_threshold "
      "matrix_consolidation_upper_threshold matrix_halo_exchange max_coarse_iters "
      "max_matching_iterations max_num_hash max_row_sum max_unassigned_percentage "
      "max_uncolored_percentage merge_singletons min_fine_rows min_rows_latency_hiding "
      "modified_handshake notay_weights num_colors num_streams print_aggregation_info "
      "print_coloring_info print_vis_data rel_div_tolerance reorder_cols_by_color reuse_scale "
      "scaling scaling_smoother_steps separation_exterior separation_interior serial_matching "
      "serialize_threads solver_verbose spmm_gmem_size spmm_max_attempts spmm_no_sort "
      "spmm_verbose strength strength_threshold subspace_dim_s use_bsrxmv "
      "use_cuda_ipc_consolidation use_cusparse_spgemm use_opt_kernels use_sum_stopping_criteria "
      "weakness_bound weight_formula",
      ' ');
  return keys;
}

[[noreturn]] void refuse_unknown(const std::string& key) {
  std::vector<std::string> known;
  for (const auto& [name, unused] : active_keys()) known.push_back(name);
  known.insert(known.end(), inert_keys().begin(), inert_keys().end());
  throw InputError(text("unknown key ", io::excerpt(key), "; the nearest is '",
                        known[nearest(key.substr(0, 64), known)], "'"));
}

double parse_number(const std::string& name, const Key& key, const std::string& word) {
  const std::string lower = lower_case(word);
  const bool is_truth = key.is_whole && (lower == "true" || lower == "false");
  const double number = is_truth ? lower == "true" : io::to_real(word).value_or(NAN);
  if (key.least <= number && number <= key.most && (!key.is_whole || number == std::floor(number)))
    return number;
  throw InputError(text(name, " must be a ", key.is_whole ? "whole " : "", "number",
                        key.least > INT_MIN ? text(" from ", key.least) : "",
                        key.most < INT_MAX ? text(" to ", key.most) : "", ", not ",
                        io::excerpt(word)));
}

}  // namespace

Value parse_value(const std::string& key, const std::string& word) {
  const auto active = active_keys().find(key);
  if (active == active_keys().end()) {
    if (std::count(inert_keys().begin(), inert_keys().end(), key) == 0) refuse_unknown(key);
    return word;
  }
  const Key& known = active->second;
  if (std::holds_alternative<double>(known.initial)) return parse_number(key, known, word);
  if (known.choices.empty()) return word;
  for (const std::string& name : known.choices) {
    if (lower_case(name) == lower_case(word)) return name;
  }
  throw InputError(
      text(key, " must be one of ", joined(known.choices), ", not ", io::excerpt(word)));
}

const Value& default_value(const std::string& key) {
  return active_keys().at(key).initial;
}

bool names_solver(const std::string& key) {
  for (const char* name : {"solver", "preconditioner", "smoother", "coarse_solver", "fine_smoother",
                           "coarse_smoother"}) {
    if (key == name) return true;
  }
  return false;
}

}  // namespace plinthos::amgx
