/* The table of devices that every sample prints. */
#include "table.h"
#include "common.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Plain C has one row. A device has two, since its first call also starts it and compiles the kernels. */
static const char *device_of_row(int row) {
    static const char *const devices[] = {"serial", "cpu", "cpu", "vulkan", "vulkan"};
    const char *chosen = getenv("KILN_DEVICE");
    if (chosen && *chosen && row > 0)
        return row <= 2 ? chosen : NULL;
    return row < (int)(sizeof devices / sizeof *devices) ? devices[row] : NULL;
}

static size_t size_of(const Output *output) {
    static const size_t element_sizes[] = {[BYTES] = 1, [FLOATS] = sizeof(float), [DOUBLES] = sizeof(double)};
    return output->count * element_sizes[output->type];
}

static double element(const void *array, ElementType type, size_t i) {
    switch (type) {
    case BYTES: return ((const unsigned char *)array)[i];
    case FLOATS: return ((const float *)array)[i];
    case DOUBLES: return ((const double *)array)[i];
    }
    return NAN;
}

static bool matches(const Output *output, const void *reference) {
    if (memcmp(output->data, reference, size_of(output)) == 0)
        return true;
    if (output->tolerance == 0)
        return false;
    double largest = output->type == BYTES ? UCHAR_MAX : 0;
    for (size_t i = 0; i < output->count; i++)
        largest = fmax(largest, fabs(element(reference, output->type, i)));
    size_t wrong = 0;
    for (size_t i = 0; i < output->count; i++) {
        double error = fabs(element(output->data, output->type, i) - element(reference, output->type, i));
        wrong += !(error <= output->tolerance * largest);
    }
    return (double)wrong <= output->outliers * (double)output->count;
}

static const char *keep_reference(Table *table) {
    for (int k = 0; k < TABLE_MAX_OUTPUTS && table->outputs[k].data; k++) {
        size_t size = size_of(&table->outputs[k]);
        table->references[k] = memcpy(allocate(size, 1), table->outputs[k].data, size);
    }
    return "reference";
}

static const char *judge(Table *table) {
    bool same = true;
    for (int k = 0; k < TABLE_MAX_OUTPUTS && table->outputs[k].data; k++)
        same = same && matches(&table->outputs[k], table->references[k]);
    if (same && !table->ran_elsewhere)
        return "same";
    table->failed = true;
    return same ? "NOT RUN THERE" : "DIFFERENT";
}

static void finish_row(Table *table) {
    int row = table->rows_begun - 1;
    const kiln_call_stats *sum = &table->sum;
    const char *verdict = row == 0 ? keep_reference(table) : judge(table);
    const char *which_call = row % 2 ? "first" : "again";
    printf("%-10s %-6s %9.2f %9.2f %9.2f %9.2f %9.2f %8.1f %8.1f  %s\n", row ? sum->device : "plain C",
           row ? which_call : "", sum->total_ms, sum->setup_ms, sum->upload_ms, sum->compute_ms, sum->download_ms,
           (double)sum->up_bytes / 1e6, (double)sum->down_bytes / 1e6, verdict);
    fflush(stdout);
}

bool table_next_row(Table *table) {
    if (table->rows_begun == 0)
        printf("%-17s %9s %9s %9s %9s %9s %8s %8s  %s\n", "device", "total ms", "set-up", "upload", "compute",
               "download", "MB up", "MB down", "result");
    else
        finish_row(table);

    const char *device = device_of_row(table->rows_begun++);
    kiln_use_device(device);
    kiln_collect_stats(device != NULL);
    table->sum = (kiln_call_stats){.kernels = 0};
    table->ran_elsewhere = false;
    for (int k = 0; k < TABLE_MAX_OUTPUTS && table->outputs[k].data; k++) {
        if (device)
            memset(table->outputs[k].data, 0xff, size_of(&table->outputs[k]));
        else
            free(table->references[k]);
    }
    return device != NULL;
}

bool table_wants_plain_c(const Table *table) { return table->rows_begun == 1; }

void table_add_transfer(Table *table) {
    kiln_call_stats last = kiln_last_call();
    table->sum.total_ms += last.total_ms;
    table->sum.setup_ms += last.setup_ms;
    table->sum.upload_ms += last.upload_ms;
    table->sum.compute_ms += last.compute_ms;
    table->sum.download_ms += last.download_ms;
    table->sum.up_bytes += last.up_bytes;
    table->sum.down_bytes += last.down_bytes;
}

void table_add_call(Table *table) {
    table_add_transfer(table);
    kiln_call_stats last = kiln_last_call();
    memcpy(table->sum.device, last.device, sizeof last.device);
    const char *wanted = device_of_row(table->rows_begun - 1);
    bool leaves_no_choice = strcmp(wanted, "cpu") == 0 || strcmp(wanted, "vulkan") == 0;
    if (leaves_no_choice && strncmp(last.device, wanted, strlen(wanted)) != 0)
        table->ran_elsewhere = true;
}
