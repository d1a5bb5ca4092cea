/* A nest with all that version 2 of the descriptor added: a grid, messages, stacks and a workspace. */
#ifndef TALK_H
#define TALK_H

#include <kiln/control.h>
#include <stdbool.h>
#include <stdint.h>

/* words[i] = words[i] * 3 + salt + threads. */
typedef struct {
    uint32_t *words;
    uint32_t count;
    uint32_t threads;            /* if not 0, it is a grid of such groups */
    uint32_t print_every, lines; /* every so many iterations first print so many lines: "i value+line" */
    uint32_t fail_from;          /* this iteration and those after it then fail, at line 9 */
    uint32_t depth;              /* the bytes of stack that each uses, at line 10 */
    uint32_t salt, shared_bytes; /* of a grid */
    bool has_workspace, wraps;
} Talk;

Talk talk_on(uint32_t *words, uint32_t count);
/* Launches it, and gives what it printed, for the caller to free. */
kiln_status launch_talk(Talk talk, const char *device, char **printed);
/* The same in plain C, as far as the first failure. */
char *talk_in_plain_c(Talk talk);

#endif
