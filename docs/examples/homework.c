/* Counts the solutions of the N-Queens problem. It has one slip: see docs/verify.md. */
#include <stdio.h>
#include <stdlib.h>

int n, column_of[32];

int is_safe(int row, int column) {
    for (int other = 0; other < row; other++)
        if (column_of[other] == column) return 0;
    for (int other = row - 1; other > 0; other--)
        if (abs(column_of[other] - column) == row - other) return 0;
    return 1;
}

long count(int row) {
    if (row == n) return 1;
    long total = 0;
    for (int column = 0; column < n; column++) {
        if (is_safe(row, column)) {
            column_of[row] = column;
            total += count(row + 1);
        }
    }
    return total;
}

int main(void) {
    printf("How many queens? ");
    if (scanf("%d", &n) != 1) return 1;
    printf("There are %ld ways to place %d queens.\n", count(0), n);
}
