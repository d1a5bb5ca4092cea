/* Seeded data, fenced memory and a handler that records errors. */
#include "support.h"

#include "base/host_memory.h"
#include "base/settings.h"

#include <stdio.h>
#include <sys/mman.h>

char last_error[2048];
int error_count;

static _Thread_local uint64_t random_state;

static void record_error(kiln_status status, const char *message, void *user) {
    (void)status, (void)user;
    snprintf(last_error, sizeof last_error, "%s", message);
    error_count++;
}

int start_test(void **state UNUSED) {
    last_error[0] = '\0';
    error_count = 0;
    seed_random(1);
    kiln_on_error(record_error, NULL);
    kiln_collect_stats(1);
    return (int)kiln_use_device("vulkan");
}

void seed_random(uint32_t seed) { random_state = seed * 0x9e3779b97f4a7c15; }

uint32_t random_word(void) {
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(random_state >> 32);
}

int random_between(int least, int most) { return least + (int)(random_word() % (uint32_t)(most - least + 1)); }

static uint32_t *fill(uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        words[i] = random_word();
    return words;
}

uint32_t *random_words(size_t count) { return fill(kiln_zeroed(count, sizeof(uint32_t)), count); }

uint32_t *copy_of(const uint32_t *words, size_t count) {
    return memcpy(kiln_zeroed(count, sizeof *words), words, count * sizeof *words);
}

uint32_t *fenced_words(size_t count) {
    size_t page = kiln_page_size(), size = round_up(count * sizeof(uint32_t), page);
    char *pages = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED && mprotect(pages + page, size, PROT_READ | PROT_WRITE) == 0);
    return fill((uint32_t *)(pages + page + size) - count, count);
}

void unmap_fenced(uint32_t *words, size_t count) {
    size_t page = kiln_page_size(), size = round_up(count * sizeof *words, page);
    munmap((char *)(words + count) - size - page, size + 2 * page);
}

bool copies_memory(void) { return kiln_environment()->copy_memory; }
