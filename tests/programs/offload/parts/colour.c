// Plain C with no marks. Its private names are also used, for other things, by the file that calls it.
#include "colour.h"

// Neither is const, but nothing changes them.
static int weights[3] = {54, 183, 19};
static const char *grades[] = {"dark", "dim", "bright", "glaring"};

static int limit(int value) { return value < 0 ? 0 : value > 255 ? 255 : value; }

int brightness(struct colour c) { return (weights[0] * c.red + weights[1] * c.green + weights[2] * c.blue) >> 8; }

void tint(struct colour *c, int amount) {
    c->red = (unsigned char)limit(c->red + amount + grades[c->green / 64][2]);
    c->blue = (unsigned char)limit(c->blue - amount);
}
