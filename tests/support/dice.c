#include "support/dice.h"

#include <string.h>

/* A linear congruential generator, whose high bits are good enough here. */
int dice_roll(Dice *dice, int sides)
{
    dice->state = dice->state * 6364136223846793005u + 1;
    return (int)((dice->state >> 33) % (uint64_t)sides);
}

void dice_mutate(Dice *dice, char *text, const char *alphabet)
{
    for (int edits = 1 + dice_roll(dice, 3); edits > 0 && *text; edits--) {
        char *at = text + dice_roll(dice, (int)strlen(text));
        const int kind = dice_roll(dice, 4);
        if (kind == 0)
            memmove(at, at + 1, strlen(at));
        else if (kind == 1)
            *at = (char)dice_roll(dice, 256);
        else
            *at = alphabet[dice_roll(dice, (int)strlen(alphabet))];
    }
}
