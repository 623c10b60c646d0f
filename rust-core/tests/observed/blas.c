// Calls BLAS and LAPACK in every precision, with both layouts, padded matrices
// and strides of both signs.

#include <cblas-netlib.h>
#include <cblas_f77.h>
#include <lapacke.h>

#include "harness.h"

enum { LD = 7, CAPACITY = LD * LD };

static int m, n, k = 2, inc;
static CBLAS_LAYOUT layout;
static CBLAS_TRANSPOSE trans;
static CBLAS_SIDE side;
static CBLAS_UPLO uplo;

// Defines a source of operands. As a matrix, each is positive definite.
#define OPERAND(p, type)                                                       \
  static void *p##_operand(void) {                                             \
    static int serial;                                                         \
    type *values = marked(CAPACITY * sizeof(type));                            \
    for (int i = 0; i < CAPACITY; i++)                                         \
      values[i] = (i % (LD + 1) ? 0.3 : 20.3) + ++serial % 101 / 103.0;        \
    return values;                                                             \
  }
OPERAND(s, float)
OPERAND(d, double)
OPERAND(c, float _Complex)
OPERAND(z, double _Complex)

#define DATA(p) p##_operand()
#define VECTOR(p) DATA(p), inc
#define MATRIX(p) DATA(p), LD
#define SCALAR_s 1.7f
#define SCALAR_d 1.7
#define SCALAR_c DATA(c)
#define SCALAR_z DATA(z)
#define SCALAR(p) SCALAR_##p
#define INT(value) REF(int, value)
#define F_VECTOR(p) DATA(p), INT(inc)
#define F_MATRIX(p) DATA(p), INT(LD)
#define F_TRANS text(trans == CblasNoTrans ? "N" : "T")
#define F_SIDE text(side == CblasLeft ? "L" : "R")
#define F_UPLO text(uplo == CblasUpper ? "U" : "L")
#define PIVOTS ARRAY(int, 2, 3, 3, 4, 5)
#define OUTPUT marked(CAPACITY * 16)

#define C_BLAS(p)                                                              \
  OBSERVE(cblas_i##p##amax, n, VECTOR(p));                                     \
  OBSERVE(cblas_##p##swap, n, VECTOR(p), VECTOR(p));                           \
  OBSERVE(cblas_##p##copy, n, VECTOR(p), VECTOR(p));                           \
  OBSERVE(cblas_##p##axpy, n, SCALAR(p), VECTOR(p), VECTOR(p));                \
  OBSERVE(cblas_##p##scal, n, SCALAR(p), VECTOR(p));                           \
  OBSERVE(cblas_##p##rotg, DATA(p), DATA(p), OUTPUT, OUTPUT);                  \
  OBSERVE(cblas_##p##gemv, layout, trans, m, n, SCALAR(p), MATRIX(p),          \
          VECTOR(p), SCALAR(p), VECTOR(p));                                    \
  OBSERVE(cblas_##p##gbmv, layout, trans, m, n, 1, 1, SCALAR(p), MATRIX(p),    \
          VECTOR(p), SCALAR(p), VECTOR(p));                                    \
  OBSERVE(cblas_##p##trmv, layout, uplo, trans, CblasNonUnit, n, MATRIX(p),    \
          VECTOR(p));                                                          \
  OBSERVE(cblas_##p##trsv, layout, uplo, trans, CblasNonUnit, n, MATRIX(p),    \
          VECTOR(p));                                                          \
  OBSERVE(cblas_##p##tbmv, layout, uplo, trans, CblasNonUnit, n, k, MATRIX(p), \
          VECTOR(p));                                                          \
  OBSERVE(cblas_##p##tpsv, layout, uplo, trans, CblasNonUnit, n, DATA(p),      \
          VECTOR(p));                                                          \
  OBSERVE(cblas_##p##gemm, layout, trans, CblasNoTrans, m, n, k, SCALAR(p),    \
          MATRIX(p), MATRIX(p), SCALAR(p), MATRIX(p));                         \
  OBSERVE(cblas_##p##symm, layout, side, uplo, m, n, SCALAR(p), MATRIX(p),     \
          MATRIX(p), SCALAR(p), MATRIX(p));                                    \
  OBSERVE(cblas_##p##syrk, layout, uplo, trans, n, k, SCALAR(p), MATRIX(p),    \
          SCALAR(p), MATRIX(p));                                               \
  OBSERVE(cblas_##p##trmm, layout, side, uplo, trans, CblasNonUnit, m, n,      \
          SCALAR(p), MATRIX(p), MATRIX(p));                                    \
  OBSERVE(cblas_##p##trsm, layout, side, uplo, trans, CblasNonUnit, m, n,      \
          SCALAR(p), MATRIX(p), MATRIX(p))

#define FORTRAN_BLAS(p)                                                        \
  OBSERVE(i##p##amaxsub_, INT(n), F_VECTOR(p), OUTPUT);                        \
  OBSERVE(p##swap_, INT(n), F_VECTOR(p), F_VECTOR(p));                         \
  OBSERVE(p##copy_, INT(n), F_VECTOR(p), F_VECTOR(p));                         \
  OBSERVE(p##axpy_, INT(n), DATA(p), F_VECTOR(p), F_VECTOR(p));                \
  OBSERVE(p##scal_, INT(n), DATA(p), F_VECTOR(p));                             \
  OBSERVE(p##gemv_, F_TRANS, INT(m), INT(n), DATA(p), F_MATRIX(p),             \
          F_VECTOR(p), DATA(p), F_VECTOR(p), 1);                               \
  OBSERVE(p##trsv_, F_UPLO, F_TRANS, text("N"), INT(n), F_MATRIX(p),           \
          F_VECTOR(p), 1, 1, 1);                                               \
  OBSERVE(p##tpmv_, F_UPLO, F_TRANS, text("N"), INT(n), DATA(p), F_VECTOR(p),  \
          1, 1, 1);                                                            \
  OBSERVE(p##gemm_, F_TRANS, text("N"), INT(m), INT(n), INT(k), DATA(p),       \
          F_MATRIX(p), F_MATRIX(p), DATA(p), F_MATRIX(p), 1, 1);               \
  OBSERVE(p##syr2k_, F_UPLO, F_TRANS, INT(n), INT(k), DATA(p), F_MATRIX(p),    \
          F_MATRIX(p), DATA(p), F_MATRIX(p), 1, 1);                            \
  OBSERVE(p##trsm_, F_SIDE, F_UPLO, F_TRANS, text("N"), INT(m), INT(n),        \
          DATA(p), F_MATRIX(p), F_MATRIX(p), 1, 1, 1, 1)

#define REAL(p)                                                                \
  OBSERVE(cblas_##p##rot, n, VECTOR(p), VECTOR(p), 0.6, 0.8);                  \
  OBSERVE(cblas_##p##rotmg, DATA(p), DATA(p), DATA(p), 0.7, OUTPUT);           \
  OBSERVE(cblas_##p##ger, layout, m, n, 1.7, VECTOR(p), VECTOR(p), MATRIX(p)); \
  OBSERVE(cblas_##p##symv, layout, uplo, n, 1.7, MATRIX(p), VECTOR(p), 1.7,    \
          VECTOR(p));                                                          \
  OBSERVE(cblas_##p##syr2, layout, uplo, n, 1.7, VECTOR(p), VECTOR(p),         \
          MATRIX(p));                                                          \
  OBSERVE(cblas_##p##spr, layout, uplo, n, 1.7, VECTOR(p), DATA(p));           \
  OBSERVE(p##dotsub_, INT(n), F_VECTOR(p), F_VECTOR(p), OUTPUT);               \
  OBSERVE(p##ger_, INT(m), INT(n), DATA(p), F_VECTOR(p), F_VECTOR(p),          \
          F_MATRIX(p));                                                        \
  OBSERVE(p##spr2_, F_UPLO, INT(n), DATA(p), F_VECTOR(p), F_VECTOR(p),         \
          DATA(p), 1);                                                         \
  OBSERVE(LAPACKE_##p##syev, layout, 'V', 'U', n, MATRIX(p), OUTPUT);          \
  OBSERVE(LAPACKE_##p##orgqr, layout, 5, n, k, MATRIX(p), DATA(p));            \
  OBSERVE(p##ormqr_, F_SIDE, F_TRANS, INT(m), INT(n), INT(k), F_MATRIX(p),     \
          DATA(p), F_MATRIX(p), OUTPUT, INT(CAPACITY), OUTPUT, 1, 1)

#define COMPLEX(p)                                                             \
  OBSERVE(cblas_##p##dotc_sub, n, VECTOR(p), VECTOR(p), OUTPUT);               \
  OBSERVE(cblas_##p##gerc, layout, m, n, DATA(p), VECTOR(p), VECTOR(p),        \
          MATRIX(p));                                                          \
  OBSERVE(cblas_##p##hemv, layout, uplo, n, DATA(p), MATRIX(p), VECTOR(p),     \
          DATA(p), VECTOR(p));                                                 \
  OBSERVE(cblas_##p##hpr, layout, uplo, n, 1.7, VECTOR(p), DATA(p));           \
  OBSERVE(cblas_##p##herk, layout, uplo, CblasNoTrans, n, k, 1.7, MATRIX(p),   \
          1.7, MATRIX(p));                                                     \
  OBSERVE(p##dotusub_, INT(n), F_VECTOR(p), F_VECTOR(p), OUTPUT);              \
  OBSERVE(p##geru_, INT(m), INT(n), DATA(p), F_VECTOR(p), F_VECTOR(p),         \
          F_MATRIX(p));                                                        \
  OBSERVE(p##her2_, F_UPLO, INT(n), DATA(p), F_VECTOR(p), F_VECTOR(p),         \
          F_MATRIX(p), 1);                                                     \
  OBSERVE(LAPACKE_##p##heev, layout, 'V', 'U', n, MATRIX(p), OUTPUT)

#define LAPACK(p)                                                              \
  OBSERVE(LAPACKE_##p##gesv, layout, n, k, MATRIX(p), OUTPUT, MATRIX(p));      \
  OBSERVE(LAPACKE_##p##getrf, layout, m, n, MATRIX(p), OUTPUT);                \
  OBSERVE(LAPACKE_##p##getrs, layout, 'N', n, k, MATRIX(p), PIVOTS,            \
          MATRIX(p));                                                          \
  OBSERVE(LAPACKE_##p##getri, layout, n, MATRIX(p), PIVOTS);                   \
  OBSERVE(LAPACKE_##p##posv, layout, 'L', n, k, MATRIX(p), MATRIX(p));         \
  OBSERVE(LAPACKE_##p##geqrf, layout, m, n, MATRIX(p), OUTPUT);                \
  OBSERVE(LAPACKE_##p##gels, layout, 'N', m, n, k, MATRIX(p), MATRIX(p));      \
  OBSERVE(LAPACKE_##p##gesdd, layout, 'A', m, n, MATRIX(p), OUTPUT, MATRIX(p), \
          MATRIX(p));                                                          \
  OBSERVE(LAPACKE_##p##gecon, layout, '1', n, MATRIX(p), 30, OUTPUT);          \
  OBSERVE(LAPACKE_##p##lange, layout, 'F', m, n, MATRIX(p));                   \
  OBSERVE(LAPACKE_##p##lacpy_work, layout, 'A', m, n, MATRIX(p), MATRIX(p));   \
  OBSERVE(LAPACKE_##p##lascl_work, layout, 'G', 0, 0, 2, 3, m, n, MATRIX(p));  \
  OBSERVE(p##gesv_, INT(n), INT(k), F_MATRIX(p), OUTPUT, F_MATRIX(p), OUTPUT); \
  OBSERVE(p##getrf_, INT(m), INT(n), F_MATRIX(p), OUTPUT, OUTPUT);             \
  OBSERVE(p##potrf_, F_UPLO, INT(n), F_MATRIX(p), OUTPUT, 1);                  \
  OBSERVE(p##gelqf_, INT(m), INT(n), F_MATRIX(p), OUTPUT, OUTPUT,              \
          INT(CAPACITY), OUTPUT);                                              \
  OBSERVE(p##laset_, text("A"), INT(m), INT(n), DATA(p), DATA(p), F_MATRIX(p), \
          1);                                                                  \
  OBSERVE(p##larnv_, INT(1), ARRAY(int, 1, 2, 3, 5), INT(n), OUTPUT)

#define EVERY_PRECISION(calls)                                                 \
  calls(s);                                                                    \
  calls(d);                                                                    \
  calls(c);                                                                    \
  calls(z)

static void call_everything(void) {
  EVERY_PRECISION(C_BLAS);
  EVERY_PRECISION(FORTRAN_BLAS);
  EVERY_PRECISION(LAPACK);
  REAL(s);
  REAL(d);
  COMPLEX(c);
  COMPLEX(z);
}

int main(void) {
  for (int choice = 0; choice < 8; choice++) {
    layout = choice & 1 ? CblasRowMajor : CblasColMajor;
    trans = choice & 2 ? CblasTrans : CblasNoTrans;
    side = choice & 2 ? CblasRight : CblasLeft;
    uplo = choice & 4 ? CblasLower : CblasUpper;
    m = choice & 4 ? 3 : 5;
    n = 8 - m;
    inc = choice % 3 ? 2 : -3;
    call_everything();
    // No operand is used again.
    arena_used = block_count = 0;
  }
}
