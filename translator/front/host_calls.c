/* Calls that only the host can make: what they may touch, and why no kernel can hold them. */
#include "front/calls.h"
#include "ir/walk.h"

#include <string.h>

/* These touch none of the user's arrays unless they are handed a pointer to one. */
static const char harmless[] = "printf fprintf puts fputs putchar putc fputc fflush perror malloc aligned_alloc "
                               "rand srand random srandom drand48 srand48 lrand48 clock time difftime usleep sleep "
                               "omp_get_wtime omp_get_max_threads omp_get_num_procs __errno_location";
/* And these only fill the object that each pointer points to. */
static const char filling[] = "clock_gettime gettimeofday timespec_get";

static const char on_strings[] = "sprintf snprintf vsprintf vsnprintf sscanf vsscanf __sprintf_chk __snprintf_chk";

/* What no device could ever do, by the function's name or by the header that declares it. */
static const struct {
    const char *names, *headers, *why;
} impossible[] = {
    {"malloc calloc realloc reallocarray free aligned_alloc posix_memalign strdup strndup asprintf", "malloc.h",
     "a device has no heap; use a local array, or pass memory in"},
    {"rand srand rand_r random srandom drand48 erand48 lrand48 nrand48 mrand48 jrand48 srand48 arc4random", "",
     "a device does not have the C library's generator; use kiln_random_float and its kin"},
    {"setjmp longjmp", "setjmp.h ucontext.h", "a device cannot jump from one function to another"},
    {"exit _Exit quick_exit atexit at_quick_exit", "", "a device cannot end the program; use assert or abort"},
    {"", "stdio.h stdio2.h stdio2-decl.h fcntl.h fcntl2.h dirent.h stat.h",
     "a device has no files, and can only print to stdout and stderr"},
    {"system getenv setenv putenv unsetenv mkstemp realpath setlocale __errno_location",
     "unistd.h time.h times.h signal.h pthread.h threads.h sched.h semaphore.h dlfcn.h mman.h socket.h ioctl.h wait.h "
     "poll.h select.h resource.h random.h syslog.h netdb.h termios.h",
     "a device has no operating system"},
};

static const char *header_of(CXCursor function) {
    const char *path = span_of(function).file, *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : "?";
}

static const char *why_impossible(CXCursor function, const char *name) {
    for (int i = 0; i < COUNT_OF(impossible); i++)
        if (is_among(name, impossible[i].names) || is_among(header_of(function), impossible[i].headers))
            return impossible[i].why;
    return NULL;
}

/* glibc's macros call these. */
static const char *as_written(const char *name) {
    return equal(name, "__errno_location") ? "errno" : ends_with(name, "setjmp") ? name + strspn(name, "_") : name;
}

static void explain_standard(Stmt *stmt, CXCursor function, const char *name) {
    bool has_stream = is_printing(name) && starts_with(name + strspn(name, "_v"), "f");
    FOR_EACH (argument, stmt->arguments)
        has_stream &= !argument->var || !is_among(argument->var->name, "stdout stderr");
    bool only_formats = is_among(name, on_strings) || (is_printing(name) && !has_stream);
    const char *why = only_formats ? NULL : why_impossible(function, name);
    stmt->is_impossible = why != NULL;
    if (why)
        stmt->reason = format("it calls '%s', and %s", as_written(name), why);
    else if (equal(name, "alloca"))
        stmt->reason = "what 'alloca' gives must last until the compute function returns; use a variable-length array";
    else if (is_printing(name))
        stmt->reason = format("kernels cannot call '%s' with this format, or use its value with it", name);
    else
        stmt->reason = format("it calls '%s', which kernels cannot", name);
}

static bool is_literal_or_stream(CXCursor argument, const Expr *value) {
    const Var *var = value->kind == EXPR_ADDRESS ? root_variable(operand(value, 0)) : NULL;
    return !value->type->holds_pointers || value->kind == EXPR_CONSTANT || (var && var->value) ||
           strstr(take_string(clang_getTypeSpelling(type_of_cursor(argument))), "_FILE *");
}

static Effect library_effect(CXCursor cursor, const char *name, ExprList arguments) {
    if (equal(name, "free") && arguments.count == 1)
        return EFFECT_FREES;
    if (equal(name, "calloc"))
        return EFFECT_CLEARS;
    bool takes_no_arrays = true;
    FOR_EACH (argument, arguments)
        takes_no_arrays &= is_literal_or_stream(clang_Cursor_getArgument(cursor, (unsigned)argument_at), argument);
    return is_among(name, filling) || (is_among(name, harmless) && takes_no_arrays) ? EFFECT_NONE : EFFECT_ANYTHING;
}

static void emit_fills(Lowering *l, CXCursor cursor, const Stmt *call_stmt) {
    FOR_EACH (argument, call_stmt->arguments) {
        CXType type = type_of_cursor(clang_Cursor_getArgument(cursor, (unsigned)argument_at));
        if (!is_pointer_value(type) || argument->kind == EXPR_CONSTANT)
            continue;
        Stmt *fill = copy_stmt(call_stmt);
        fill->target = deref(argument, object_type(l->front, pointee_of(type)), 1, NULL);
        emit(l, fill);
    }
}

const Expr *call_on_host(Lowering *l, CXCursor cursor, CXCursor function, ExprList arguments) {
    bool is_standard = is_standard_function(l, function);
    const char *name = is_standard ? standard_name(function) : name_of(function);
    Stmt *stmt = NEW(Stmt, .kind = STMT_OPAQUE, .span = span_of(cursor), .arguments = arguments, .is_impossible = true);
    stmt->effect = is_standard ? library_effect(cursor, name, arguments) : EFFECT_ANYTHING;
    if (is_standard)
        explain_standard(stmt, function, name);
    else if (is_grid_kernel(function))
        stmt->reason = format("it calls the grid kernel '%s', which only the host can launch", name);
    else if (is_weak(l->front, clang_getCursorDefinition(function)))
        stmt->reason = format("it calls '%s', which is weak, so the linker may replace its body; pass the file of the "
                              "final one with --with",
                              name);
    else
        stmt->reason = format(
            "it calls '%s', whose body is not visible; define it in a header, or pass its file with --with", name);
    if (is_compute_function(function))
        stmt->callee = NEW(Function, .name = name, .is_compute = true);
    if (is_standard && is_among(name, filling))
        emit_fills(l, cursor, stmt);
    if (l->function && is_among(name, "omp_get_thread_num omp_get_num_threads"))
        l->function->asks_thread = true;
    /* These leave or enter scopes in ways that the outline does not show. */
    l->has_unseen_scopes |= strstr(name, "setjmp") || strstr(name, "alloca");
    stmt->target = new_local(l, format("%s_result", name), value_type(l->front, type_of_cursor(cursor)), stmt->span);
    emit(l, stmt);
    return stmt->target;
}
