/* pixweft-layouts names a winner only beyond the spread. */
#include "tools/layouts/figure.h"
#include <criterion/criterion.h>
#include <math.h>
#include <stdint.h>

Test(winners, a_spread_covers_all_of_few_turns_and_leaves_out_strays_of_many)
{
    figure few = figure_of((double[]){10, 15, 9, 10, 11}, 5);
    cr_expect(few.seconds == 10 && few.spread == 0.5);
    figure many = figure_of((double[]){10, 90, 9, 10, 11, 1, 10, 12.5, 10}, 9);
    cr_expect(many.seconds == 10 && many.spread == 0.25);
}

Test(winners, must_lead_every_other_by_a_tenth_and_beyond_both_spreads)
{
    cr_expect_eq(winner_among((figure[]){{2, 0.1}, {1, 0.1}, {3, 0.1}}, 3), 1);
    cr_expect_eq(winner_among((figure[]){{2, 0.5}, {1, 0.5}, {3, 0.1}}, 3), NO_WINNER);
    cr_expect_eq(winner_among((figure[]){{2, 0.1}, {1, 0.1}, {3, 2}}, 3), NO_WINNER);
    cr_expect_eq(winner_among((figure[]){{1.05, 0}, {1, 0}, {3, 0}}, 3), NO_WINNER);
    /* One stray turn does not hide a sevenfold lead. */
    cr_expect(is_clearly_faster((figure){1, 0}, figure_of((double[]){7, 7, 15, 7, 7}, 5)));
}

/* Turns that a busy machine has made up to three times as long. */
static figure noisy(double seconds, int turns, uint64_t *state)
{
    double times[32];
    for (int turn = 0; turn < turns; turn++) {
        *state = *state * 6364136223846793005U + 1442695040888963407U;
        times[turn] = seconds * (1 + 2 * pow((double)(*state >> 40) / (1 << 24), 3));
    }
    return figure_of(times, turns);
}

static int wins_in_a_thousand(double lead, int turns)
{
    uint64_t state = 1;
    int wins = 0;
    for (int race = 0; race < 1000; race++) {
        figure pair[2];
        pair[0] = noisy(1, turns, &state);
        pair[1] = noisy(lead, turns, &state);
        wins += winner_among(pair, 2) != NO_WINNER;
    }
    return wins;
}

Test(winners, noise_hardly_ever_makes_one_and_does_not_hide_a_wide_lead)
{
    for (int turns = 5; turns <= 21; turns += 2)
        cr_expect_leq(wins_in_a_thousand(1, turns), 10, "%d turns", turns);
    cr_expect_geq(wins_in_a_thousand(4, 21), 800);
}
