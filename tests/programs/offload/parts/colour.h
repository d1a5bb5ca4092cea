// Colour helpers that are defined in a file of their own.
#ifndef COLOUR_H
#define COLOUR_H

struct colour {
    unsigned char red, green, blue;
};

int brightness(struct colour c);
void tint(struct colour *c, int amount);

#endif
