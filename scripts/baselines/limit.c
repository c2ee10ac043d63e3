/* The most cells a second that one AVX2 core can do, in lanes of 16 or 32 bits: the least that a
 * cell needs (add, subtract, minimum) on registers alone, with no residues to find and no tests. */
#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { VECTORS = 8, ROWS = 20000000, REPEATS = 5 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

/* Unrolled, so that the vectors stay in registers. */
#define EACH(k) _Pragma("GCC unroll 8") for (int k = 0; k < VECTORS; k++)

#define SWEEP(bits)                                                            \
    static int sweep##bits(int seed) {                                         \
        __m256i x[VECTORS], step = _mm256_set1_epi16(seed);                    \
        __m256i row = _mm256_set1_epi16(3 * seed + 1);                         \
        EACH(k) x[k] = _mm256_set1_epi16(seed + k);                            \
        for (int i = 0; i < ROWS; i++) EACH(k) {                               \
            __m256i sum = _mm256_add_epi##bits(x[k], step);                    \
            x[k] = _mm256_min_epu##bits(sum, _mm256_sub_epi##bits(sum, row));  \
        }                                                                      \
        EACH(k) row = _mm256_xor_si256(row, x[k]);                             \
        return _mm256_movemask_epi8(row);                                      \
    }
SWEEP(16)
SWEEP(32)

int main(int argc, char **argv) {
    int bits = argc > 1 ? atoi(argv[1]) : 16;
    volatile int result = argc;
    double best = 1e9;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double began = now();
        result = bits == 16 ? sweep16(result) : sweep32(result);
        double taken = now() - began;
        if (taken < best) best = taken;
    }
    printf("%g\n", (double)ROWS * VECTORS * (256 / bits) / best);
    return 0;
}
