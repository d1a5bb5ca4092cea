/* auto's rules on simulated machines, most of which are far from its round figures. */
#include "machine.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define UNUSED __attribute__((unused))

static const Machine no_gpu = {8, 1.5e-10, 8, 2e10, .has_gpu = false};
static const Machine discrete = {8, 1.5e-10, 8, 2e10, true, DEVICE_DISCRETE, {40e-6, 2e13, 6e11, 2e10}, 1};
static const Machine narrow_link = {4, 3e-10, 4, 1e10, true, DEVICE_DISCRETE, {150e-6, 2e12, 1e11, 1.5e9}, 1};
static const Machine integrated = {4, 2e-10, 4, 2e10, true, DEVICE_INTEGRATED, {80e-6, 1.5e12, 5e10, 2e10}, 1};
static const Machine feeble_gpu = {16, 1e-10, 16, 4e10, true, DEVICE_INTEGRATED, {200e-6, 5e10, 1e10, 5e9}, 1};
static const Machine *const machines[] = {&no_gpu, &discrete, &narrow_link, &integrated, &feeble_gpu};

static Program vector_add(double n) { return (Program){n, 6 * n, 12 * n, .steps = 1}; }
static Program math_map(double n) { return (Program){n, 200 * n, 8 * n, .steps = 1}; }
static Program time_loop(double n) { return (Program){n, 20 * n, 8 * n, .steps = 200}; }
static Program fractal(double n) { return (Program){n, 100 * n, 4 * n, 1, .hidden_work = 60}; }
static Program contended(double n) { return (Program){n, 8 * n, 4 * n, 1, .kernel_penalty = 300}; }
static Program sparse(double n) {
    return (Program){n, 80 * n, 40 * n, 1, .hidden_work = 1, .setting_up = 6e-6 + 2e-9 * n};
}
static Program kept_add(double n) { return (Program){n, 6 * n, 12 * n, 1, .is_kept = true}; }

static Program matrix_product(double n) { return (Program){n, 8 * n * sqrt(n), 12 * n, .steps = 1}; }

/* Enough for a second of work, within bounds. */
static int calls_for(const Machine *machine, const Program *program) {
    return (int)fmin(fmax(1 / simulate_best_forced(machine, program, 1), 200), 5000.0 / program->steps + 100);
}

static void settles_within_a_fifth_of_the_best_forced_way(void **state UNUSED) {
    static Program (*const kinds[])(double) = {vector_add, math_map, time_loop, fractal,
                                               contended,  sparse,   kept_add,  matrix_product};
    int misses = 0;
    for (size_t m = 0; m < COUNT_OF(machines); m++)
        for (size_t k = 0; k < COUNT_OF(kinds); k++)
            for (int bits = 4; bits <= 26; bits += bits < 14 ? 2 : 4) {
                Program program = kinds[k](ldexp(1, bits));
                Simulation simulation = begin_simulation(machines[m]);
                simulation.noise = 0.1;
                int calls = calls_for(machines[m], &program);
                simulate_auto(&simulation, &program, calls);
                double ratio =
                    simulate_auto(&simulation, &program, calls) / simulate_best_forced(machines[m], &program, calls);
                if (ratio > 1.2 && ++misses)
                    print_error("machine %zu, kind %zu, 2^%d: %.2f times the best; runs %d %d %d %d\n", m, k, bits,
                                ratio, simulation.runs[0], simulation.runs[1], simulation.runs[2], simulation.runs[3]);
            }
    assert_int_equal(misses, 0);
}

static Choice first_choice(const Machine *machine, Program program) {
    Simulation simulation = begin_simulation(machine);
    simulate_auto(&simulation, &program, 1);
    return simulation.last;
}

static void a_first_call_goes_by_the_estimates_and_says_why(void **state UNUSED) {
    assert_string_equal(first_choice(&no_gpu, vector_add(500)).why, "small");
    assert_string_equal(first_choice(&no_gpu, vector_add(1e4)).why, "one-core");
    assert_string_equal(first_choice(&no_gpu, vector_add(1e7)).why, "all-cores");
    assert_string_equal(first_choice(&discrete, math_map(1e7)).why, "copies");
    assert_string_equal(first_choice(&discrete, matrix_product(5e5)).why, "compiling");
    assert_string_equal(first_choice(&discrete, (Program){4, 1e10, 100, .steps = 1}).why, "cpu-faster");
    assert_int_equal(first_choice(&discrete, matrix_product(1e7)).way, ON_GPU);
    assert_int_equal(first_choice(&integrated, matrix_product(1e7)).way, ON_GPU);
    assert_int_equal(first_choice(&no_gpu, fractal(16)).way, ONE_CORE);
}

static void a_time_loop_moves_to_the_gpu_once_and_later_at_its_first_step(void **state UNUSED) {
    Program program = time_loop(3e7);
    Simulation simulation = begin_simulation(&discrete);
    simulate_auto(&simulation, &program, 1);
    assert_in_range(simulation.runs[ALL_CORES], 1, 20);
    assert_int_equal(simulation.moves, 2);
    int on_gpu = simulation.runs[ON_GPU];
    simulate_auto(&simulation, &program, 1);
    assert_int_equal(simulation.runs[ON_GPU] - on_gpu, program.steps);
}

static void a_small_nest_follows_its_data_until_fetching_it_pays(void **state UNUSED) {
    Program program = {1e3, 1e4, 3e7, 1, .is_kept = true};
    Machine machine = discrete;
    machine.memory = machine.gpu.memory = 1e15; /* it touches few of those bytes */
    Simulation simulation = begin_simulation(&machine);
    simulation.believed.memory = 1e15;
    simulation.is_on_gpu = simulation.is_compiled = true;
    simulation.history.ways[ON_GPU].pace = machine.gpu.latency / program.work;
    simulate_auto(&simulation, &program, 1);
    assert_string_equal(simulation.last.why, "resident");
    simulate_auto(&simulation, &program, 100);
    assert_false(simulation.is_on_gpu);
    assert_int_equal(simulation.moves, 1);
}

static void a_gpu_that_disappoints_is_left(void **state UNUSED) {
    Program program = matrix_product(1e7);
    Simulation simulation = begin_simulation(&feeble_gpu);
    simulate_auto(&simulation, &program, 50);
    assert_int_equal(simulation.runs[ON_GPU], 1);
    assert_true(simulation.believed.operations < kiln_usual_rates(DEVICE_INTEGRATED).operations / 2);
}

static double against_best_forced(Simulation *simulation, Program program, int calls) {
    simulate_auto(simulation, &program, calls);
    return simulate_auto(simulation, &program, calls) / simulate_best_forced(simulation->machine, &program, calls);
}

static void a_long_nest_is_split_among_near_equals(void **state UNUSED) {
    static const Machine equals = {8, 1e-10, 8, 2e10, true, DEVICE_INTEGRATED, {80e-6, 7e11, 5e10, 2e10}, 1};
    Simulation simulation = begin_simulation(&equals);
    assert_true(against_best_forced(&simulation, matrix_product(1e7), 50) < 0.7);
    assert_string_equal(simulation.last.why, "split");

    Machine two_cards = discrete;
    two_cards.partners = 2;
    simulation = begin_simulation(&two_cards);
    assert_true(against_best_forced(&simulation, matrix_product(1e8), 5) < 0.7);

    Program stubborn = matrix_product(1e7);
    stubborn.resists_splitting = true;
    simulation = begin_simulation(&equals);
    against_best_forced(&simulation, stubborn, 50);
    assert_int_equal(simulation.splits, 2);

    simulation = begin_simulation(&discrete);
    against_best_forced(&simulation, matrix_product(1e7), 50);
    assert_int_equal(simulation.splits, 0);
}

static void short_nests_never_wake_other_cores(void **state UNUSED) {
    Program program = vector_add(1000);
    Simulation simulation = begin_simulation(&discrete);
    simulation.noise = 0.5;
    simulate_auto(&simulation, &program, 100000);
    assert_int_equal(simulation.runs[ALL_CORES] + simulation.runs[ON_GPU], 0);
}

static void a_nest_that_grows_harder_is_noticed(void **state UNUSED) {
    Program program = {16, 400, 64, 1, .hidden_work = 1};
    Simulation simulation = begin_simulation(&no_gpu);
    simulate_auto(&simulation, &program, 1000);
    assert_int_equal(simulation.last.way, AS_WRITTEN);
    program.hidden_work = 1e7;
    int as_written = simulation.runs[AS_WRITTEN];
    simulate_auto(&simulation, &program, 100);
    assert_in_range(simulation.runs[AS_WRITTEN] - as_written, 0, 45);
    assert_int_equal(simulation.last.way, ALL_CORES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(settles_within_a_fifth_of_the_best_forced_way),
                                       cmocka_unit_test(a_first_call_goes_by_the_estimates_and_says_why),
                                       cmocka_unit_test(a_time_loop_moves_to_the_gpu_once_and_later_at_its_first_step),
                                       cmocka_unit_test(a_small_nest_follows_its_data_until_fetching_it_pays),
                                       cmocka_unit_test(a_gpu_that_disappoints_is_left),
                                       cmocka_unit_test(a_long_nest_is_split_among_near_equals),
                                       cmocka_unit_test(short_nests_never_wake_other_cores),
                                       cmocka_unit_test(a_nest_that_grows_harder_is_noticed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
