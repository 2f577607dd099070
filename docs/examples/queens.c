/* A faulty solution to UVa 11195. docs/verify.md finds the fault. */
#include <stdio.h>

static int n;
static unsigned allowed[16];

static int count(int row, unsigned columns, unsigned left, unsigned right) {
    if (row == n) return 1;
    int total = 0;
    for (unsigned open = allowed[row] & ~(columns | left | right); open; open &= open - 1) {
        unsigned queen = open & -open;
        total += count(row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return total;
}

/* Twice as fast: the solutions that start on the right mirror those that start on the left. */
static int count_by_mirroring(void) {
    unsigned first_row = allowed[0];
    allowed[0] = first_row & ((1u << n / 2) - 1);
    int total = 2 * count(0, 0, 0, 0);
    allowed[0] = first_row & (n % 2) << n / 2;
    return total + count(0, 0, 0, 0);
}

int main(void) {
    char line[17];
    for (int number = 1; scanf("%d", &n) == 1 && n > 0; number++) {
        for (int row = 0; row < n && scanf("%16s", line) == 1; row++) {
            allowed[row] = 0;
            for (int column = 0; column < n; column++) allowed[row] |= (line[column] == '.') << column;
        }
        printf("Case %d: %d\n", number, count_by_mirroring());
    }
    return 0;
}
