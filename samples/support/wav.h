/* Reads WAV files: PCM of 8, 16, 24 or 32 bits and floats of 32 or 64, plain or extensible, of any channel count. */
#ifndef SAMPLES_WAV_H
#define SAMPLES_WAV_H

#include <stdio.h>

typedef struct {
    float *samples; /* the mean of the channels, where full scale is 1; the caller frees it */
    int count;
    double rate; /* samples a second */
} Sound;

/* Reads the first `most` samples, or all if there are fewer. The file may be a pipe. Returns null, or else what is
 * wrong with the file, and `sound` then holds nothing. */
const char *wav_read(FILE *file, int most, Sound *sound);

#endif
