/* Confirms a long wait in Guy's or Kimberling's shuffle one stage at a time, with none of the engine's code.
 *
 *   cc -O3 -march=native -o stretches scripts/stretches.c
 *   josephus growing --kind guy --card 3464 --stage 1e8..1e10:1e8 --no-header | ./stretches guy
 *
 * Each row card,stage,position ends a stretch, which begins at the row before, or where the card enters the
 * shuffle. The card must land as the row says, and not be found on the way. The position of an expelled card is 0.
 * Stretches go side by side in vectors, so a wait that is cut into many is confirmed far sooner than a whole one.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 48 };

typedef struct {
    uint64_t card, stage, position;
} Row;

static bool is_guy;
/* Each stage doubles `value`, and wraps or folds it at `modulus`. It is 1 just when the card is found. */
static uint64_t value[LANES], modulus[LANES], least[LANES], stages_left[LANES];
static Row goal[LANES];

static uint64_t min(uint64_t a, uint64_t b) { return a < b ? a : b; }

static uint64_t value_at(Row row) { return is_guy ? row.position : 2 * row.position + 1; }

static void fail(Row row, const char *problem) {
    fprintf(stderr, "card %" PRIu64 ", stage %" PRIu64 ": %s\n", row.card, row.stage, problem);
    exit(1);
}

/* Gives the next stretch to `lane`, which stays empty if there is none. */
static void fill(int lane) {
    static Row last;
    Row from = last;
    int fields = scanf("%" SCNu64 ",%" SCNu64 ",%" SCNu64, &last.card, &last.stage, &last.position);
    if (fields == EOF) return;
    if (fields != 3 || last.card < 2) fail(last, "give rows card,stage,position, from card 2 on");
    if (from.card != last.card) {
        from.stage = is_guy ? (last.card - 1) / 2 : (last.card + 1) / 3;
        from.position = is_guy ? last.card : last.card - from.stage;
    }
    if (last.stage <= from.stage) fail(last, "the stages must rise from the one that takes the card in");
    goal[lane] = last;
    value[lane] = least[lane] = value_at(from);
    modulus[lane] = is_guy ? 2 * from.stage + 3 : 4 * from.stage + 7;
    stages_left[lane] = last.stage - from.stage;
}

static void walk_guy(uint64_t stages) {
    while (stages--)
        for (int i = 0; i < LANES; i++) {
            least[i] = min(least[i], value[i]);
            value[i] = min(2 * value[i], 2 * value[i] - modulus[i]);
            modulus[i] += 2;
        }
}

static void walk_kimberling(uint64_t stages) {
    while (stages--)
        for (int i = 0; i < LANES; i++) {
            least[i] = min(least[i], value[i]);
            value[i] = llabs((long long)(2 * value[i] - modulus[i]));
            modulus[i] += 4;
        }
}

int main(int argc, char **argv) {
    if (argc != 2 || (strcmp(argv[1], "guy") && strcmp(argv[1], "kimberling")))
        return fputs("usage: stretches guy|kimberling < ROWS\n", stderr), 2;
    is_guy = !strcmp(argv[1], "guy");
    for (uint64_t confirmed = 0;;) {
        uint64_t stages = UINT64_MAX;
        for (int i = 0; i < LANES; i++) {
            if (!stages_left[i]) fill(i);
            if (stages_left[i]) stages = min(stages, stages_left[i]);
        }
        if (stages == UINT64_MAX) return printf("%" PRIu64 " stretches agree\n", confirmed), !confirmed;
        is_guy ? walk_guy(stages) : walk_kimberling(stages);
        for (int i = 0; i < LANES; i++) {
            if (!stages_left[i] || (stages_left[i] -= stages)) continue;
            if (least[i] == 1) fail(goal[i], "the card is found before this stage");
            if (value[i] != value_at(goal[i])) fail(goal[i], "the card is in another position");
            confirmed++;
        }
    }
}
