/* The modes of AMGX's C API, as Plinthos provides it. The values are those of AMGX 2.5. */
#ifndef PLINTHOS_AMGX_CONFIG_H
#define PLINTHOS_AMGX_CONFIG_H
/* NOLINTBEGIN(modernize-use-using): this is C. */

/* A mode is four hexadecimal digits. From the lowest: where the data lives, and the types of the
 * vectors' entries, of the matrix's entries and of the indices. Its name spells them in that order:
 * h(ost) or d(evice), then D(ouble), F(loat) or I(nt). */
typedef enum {
  AMGX_mode_dDDI = 0x2001,
  AMGX_mode_dDFI = 0x2101,
  AMGX_mode_dFFI = 0x2111,
  AMGX_mode_hDDI = 0x2000,
  AMGX_mode_hDFI = 0x2100,
  AMGX_mode_hFFI = 0x2110,

  /* Plinthos refuses the complex and the integer modes with AMGX_RC_BAD_MODE. */
  AMGX_mode_dZZI = 0x2331,
  AMGX_mode_dZCI = 0x2431,
  AMGX_mode_dCCI = 0x2441,
  AMGX_mode_hZZI = 0x2330,
  AMGX_mode_hZCI = 0x2430,
  AMGX_mode_hCCI = 0x2440,
  AMGX_mode_dIDI = 0x2021,
  AMGX_mode_dIFI = 0x2121,
  AMGX_mode_hIDI = 0x2020,
  AMGX_mode_hIFI = 0x2120,

  AMGX_unset = -1,
  AMGX_modeNum = 10,
  AMGX_modeRange = 0x10000
} AMGX_Mode;

/* One digit of a mode. `digit` names one of the four types below, such as AMGX_MatPrecision. */
#define AMGX_GET_MODE_VAL(digit, mode) ((digit)((mode) / digit##Base % digit##Size))
#define AMGX_SET_MODE_VAL(digit, mode, value) \
  ((AMGX_Mode)((mode) + digit##Base * ((value) - (mode) / digit##Base % digit##Size)))
#define AMGX_ASSEMBLE_MODE(place, vector, matrix, index) \
  ((place) + 0x10 * (vector) + 0x100 * (matrix) + 0x1000 * (index))

typedef enum { AMGX_host = 0, AMGX_device = 1, AMGX_memorySpaceNum = 16 } AMGX_MemorySpace;

typedef enum {
  AMGX_vecDouble = 0,
  AMGX_vecFloat = 1,
  AMGX_vecInt = 2,
  AMGX_vecDoubleComplex = 3,
  AMGX_vecComplex = 4,
  AMGX_vecPrecisionNum = 16
} AMGX_VecPrecision;

typedef enum {
  AMGX_matDouble = 0,
  AMGX_matFloat = 1,
  AMGX_matInt = 2,
  AMGX_matDoubleComplex = 3,
  AMGX_matComplex = 4,
  AMGX_matPrecisionNum = 16
} AMGX_MatPrecision;

typedef enum { AMGX_indInt = 2, AMGX_indInt64 = 8, AMGX_indPrecisionNum = 16 } AMGX_IndPrecision;

/* The numbering that the three precisions share. */
typedef enum {
  AMGX_double = 0,
  AMGX_float = 1,
  AMGX_int = 2,
  AMGX_doublecomplex = 3,
  AMGX_complex = 4,
  AMGX_int64 = 8
} AMGX_ScalarPrecision;

/* Each digit's weight and range. */
typedef enum {
  AMGX_MemorySpaceBase = 0x1,
  AMGX_VecPrecisionBase = 0x10,
  AMGX_MatPrecisionBase = 0x100,
  AMGX_IndPrecisionBase = 0x1000,
  AMGX_MemorySpaceSize = 16,
  AMGX_VecPrecisionSize = 16,
  AMGX_MatPrecisionSize = 16,
  AMGX_IndPrecisionSize = 16
} AMGX_ModeNums;

/* NOLINTEND(modernize-use-using) */
#endif
