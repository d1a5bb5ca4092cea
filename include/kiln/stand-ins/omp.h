/* kilnc reads this in place of <omp.h> where libclang has none of its own; it cannot read gcc's.
 * The user's compiler never sees it. */
#ifndef KILN_STAND_INS_OMP_H
#define KILN_STAND_INS_OMP_H

typedef struct {
    int kiln_state;
} omp_lock_t;
typedef struct {
    void *kiln_state[2];
} omp_nest_lock_t;
typedef enum { omp_sched_static = 1, omp_sched_dynamic, omp_sched_guided, omp_sched_auto } omp_sched_t;

double omp_get_wtime(void);
double omp_get_wtick(void);
int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_num_procs(void);
int omp_get_num_devices(void);
int omp_get_dynamic(void);
int omp_in_parallel(void);
void omp_set_num_threads(int count);
void omp_set_dynamic(int is_dynamic);
void omp_set_nested(int is_nested);
void omp_set_schedule(omp_sched_t kind, int chunk);
void omp_init_lock(omp_lock_t *lock);
void omp_destroy_lock(omp_lock_t *lock);
void omp_set_lock(omp_lock_t *lock);
void omp_unset_lock(omp_lock_t *lock);
int omp_test_lock(omp_lock_t *lock);

#endif
