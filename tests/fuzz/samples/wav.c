// with: support/wav.c support/common.c
// seed: RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x44\xac\0\0\0\0\0\0\x04\0\x10\0data\x08\0\0\0abcdefgh
// seed: RIFF....WAVELIST\1\0\0\0x\0fmt \x10\0\0\0\3\0\1\0\x44\xac\0\0\0\0\0\0\4\0\x20\0data\4\0\0\0\0\0\0?
#include "support/wav.h"
#include "fuzz.h"

#include <math.h>

enum { MOST_SAMPLES = 64 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = size ? fmemopen((void *)data, size, "rb") : NULL;
    if (!file)
        return 0;
    Sound sound;
    if (wav_read(file, MOST_SAMPLES, &sound))
        assert(!sound.samples);
    else
        assert(sound.count >= 1 && sound.count <= MOST_SAMPLES && sound.rate > 0);
    for (int i = 0; i < sound.count; i++)
        assert(isfinite(sound.samples[i]));
    free(sound.samples);
    fclose(file);
    return 0;
}
