// Products of blocks inside larger matrices, through local row pointers and in i-k-j order.
// parallel: gemm 150
// parallel: gemm_transposed 150
#include <kiln.h>
#include <stdio.h>

KILN_COMPUTE void gemm(int m, int n, int depth, float alpha, float *a, int lda, float *b, int ldb, float beta, float *c,
                       int ldc) {
    for (int i = 0; i < m; i++) {
        float *c_row = c + i * ldc;
        for (int j = 0; j < n; j++)
            c_row[j] *= beta;
        for (int k = 0; k < depth; k++) {
            float factor = alpha * a[i * lda + k];
            float *b_row = &b[k * ldb];
            for (int j = 0; j < n; j++)
                c_row[j] += factor * b_row[j];
        }
    }
}

KILN_COMPUTE void gemm_transposed(int m, int n, int depth, float *a, int lda, float *b, int ldb, float *c, int ldc) {
    int i, j, k;
    for (i = 0; i < m; i++)
        for (j = 0; j < n; j++) {
            float *p = a + i * lda, *q = b + j * ldb;
            for (k = 0; k < depth; k++)
                c[i * ldc + j] += *p++ * *q++;
        }
}

enum { M = 150, N = 70, K = 90, LDA = 101, LDB = 96, LDC = 83, SIZE = 160 * 101 };
static float a[SIZE], b[SIZE], c[SIZE];

static void show(void) { /* small whole numbers throughout; the gaps between rows count too */
    unsigned hash = 0;
    for (int i = 0; i < SIZE; i++)
        hash = hash * 31 + (int)c[i];
    printf("%u\n", hash);
}

int main(void) {
    for (int i = 0; i < SIZE; i++) {
        a[i] = (float)(i % 7 - 3);
        b[i] = (float)(i * i % 11 - 4);
        c[i] = (float)(i % 19);
    }
    gemm(M, N, K, 2, a + 2 * LDA + 3, LDA, b + 1, LDB, 3, c + LDC + 5, LDC);
    show();
    gemm_transposed(M, N, K, a, LDA, b + 5, LDB, c + 2, LDC);
    show();
    gemm(M, N, K, 1, a, LDA, b, LDB, -1, c, N - 1); /* rows of c overlap by one element: order matters */
    show();
}
