/* The WAV reader. It trusts no size in the file: recorders that are cut off, or write to a pipe, leave them wrong. */
#include "wav.h"
#include "common.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ENCODING_PCM = 1, ENCODING_FLOAT = 3, ENCODING_EXTENSIBLE = 0xfffe };
enum { PLAIN_FORMAT_BYTES = 16, EXTENSIBLE_FORMAT_BYTES = 40 };

/* Floats may exceed full scale, but not so far that a sum of their squares would overflow. */
#define LOUDEST 1e9

typedef struct {
    unsigned encoding, channels, rate, frame_bytes, sample_bytes;
} Format;

static uint64_t little_endian(const unsigned char *bytes, unsigned count) {
    uint64_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

static unsigned field(const unsigned char *bytes, unsigned count) { return (unsigned)little_endian(bytes, count); }

static bool read_bytes(FILE *file, void *to, size_t count) { return fread(to, 1, count, file) == count; }

static bool skip_bytes(FILE *file, uint64_t count) {
    char ignored[4096];
    for (size_t part; count > 0; count -= part) {
        part = count < sizeof ignored ? (size_t)count : sizeof ignored;
        if (!read_bytes(file, ignored, part))
            return false;
    }
    return true;
}

static const char *read_format(FILE *file, uint64_t size, Format *format) {
    unsigned char bytes[EXTENSIBLE_FORMAT_BYTES];
    size_t wanted = size < sizeof bytes ? (size_t)size : sizeof bytes;
    if (size < PLAIN_FORMAT_BYTES || !read_bytes(file, bytes, wanted) || !skip_bytes(file, size - wanted + size % 2))
        return "its format chunk is cut short";
    *format = (Format){.encoding = field(bytes, 2),
                       .channels = field(bytes + 2, 2),
                       .rate = field(bytes + 4, 4),
                       .frame_bytes = field(bytes + 12, 2),
                       .sample_bytes = (field(bytes + 14, 2) + 7) / 8};
    if (format->encoding == ENCODING_EXTENSIBLE) {
        if (size < EXTENSIBLE_FORMAT_BYTES)
            return "its format chunk is cut short";
        format->encoding = field(bytes + 24, 4);
    }

    if (format->encoding != ENCODING_PCM && format->encoding != ENCODING_FLOAT)
        return "it is compressed; convert it to PCM or float";
    unsigned width = format->sample_bytes;
    if (format->encoding == ENCODING_PCM ? width < 1 || width > 4 : width != 4 && width != 8)
        return "its sample size is not 8 to 32 bits of PCM, or 32 or 64 of float";
    if (format->channels == 0 || format->rate == 0)
        return "it has no channels or no sample rate";
    if (format->frame_bytes != format->channels * width)
        return "its frame size does not agree with its channels and sample size";
    return NULL;
}

static double decode(const unsigned char *bytes, const Format *format) {
    uint64_t bits = little_endian(bytes, format->sample_bytes);
    if (format->encoding == ENCODING_FLOAT && format->sample_bytes == sizeof(double)) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (format->encoding == ENCODING_FLOAT) {
        uint32_t narrow = (uint32_t)bits;
        float value;
        memcpy(&value, &narrow, sizeof value);
        return value;
    }
    /* 8-bit samples are unsigned around 128; wider ones are two's complement. */
    double scaled = ldexp((double)bits, 1 - 8 * (int)format->sample_bytes);
    if (format->sample_bytes == 1)
        return scaled - 1;
    return scaled < 1 ? scaled : scaled - 2;
}

static const char *read_samples(FILE *file, uint64_t size, const Format *format, int most, Sound *sound) {
    uint64_t promised = size / format->frame_bytes;
    bool size_is_unknown = size == 0 || size == UINT32_MAX;
    if (!size_is_unknown && promised < (uint64_t)most)
        most = (int)promised;
    float *samples = allocate((size_t)most, sizeof *samples);
    unsigned char frame[UINT16_MAX];
    const char *problem = NULL;
    int count = 0;
    while (!problem && count < most && read_bytes(file, frame, format->frame_bytes)) {
        double sum = 0;
        for (unsigned channel = 0; channel < format->channels; channel++)
            sum += decode(frame + channel * format->sample_bytes, format);
        if (fabs(sum) <= LOUDEST)
            samples[count++] = (float)(sum / format->channels);
        else
            problem = "a sample is not a number, or far beyond full scale";
    }
    if (ferror(file))
        problem = "it cannot be read to its end";
    else if (!problem && count == 0)
        problem = "it holds no samples";

    if (problem)
        free(samples);
    else
        *sound = (Sound){samples, count, format->rate};
    return problem;
}

const char *wav_read(FILE *file, int most, Sound *sound) {
    *sound = (Sound){0};
    unsigned char header[12];
    if (!read_bytes(file, header, sizeof header) || memcmp(header + 8, "WAVE", 4) != 0)
        return "it is not a WAV file";
    if (memcmp(header, "RIFF", 4) != 0 && memcmp(header, "RF64", 4) != 0)
        return "it is not a little-endian WAV file";

    Format format = {0};
    unsigned char chunk[8];
    while (read_bytes(file, chunk, sizeof chunk)) {
        uint64_t size = little_endian(chunk + 4, 4);
        if (memcmp(chunk, "data", 4) == 0)
            return format.frame_bytes ? read_samples(file, size, &format, most, sound)
                                      : "no format chunk comes before its samples";
        if (memcmp(chunk, "fmt ", 4) == 0) {
            const char *problem = read_format(file, size, &format);
            if (problem)
                return problem;
        } else if (!skip_bytes(file, size + size % 2)) { /* chunks are padded to an even size */
            break;
        }
    }
    return "it ends before its samples begin";
}
