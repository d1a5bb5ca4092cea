// The twelve kernels, tuned by hand for ISPC, with its default math library. Sizes are powers of two, and a square's
// side is at least 64.

#define CHUNK 16384 // elements of a task
#define ROWS 8      // rows of a task
#define FOR_CHUNK(i, n) foreach (i = taskIndex * CHUNK ... min(n, (uniform int)(taskIndex + 1) * CHUNK))
#define FOR_ROWS(y) for (uniform int y = taskIndex * ROWS; y < (uniform int)(taskIndex + 1) * ROWS; y++)

typedef const uniform float *uniform In;
typedef uniform float *uniform Out;

static inline uniform int chunks(uniform int n) { return (n + CHUNK - 1) / CHUNK; }

task void add_task(uniform int n, In a, In b, Out sum) {
    FOR_CHUNK(i, n) sum[i] = a[i] + b[i];
}

export void vector_add(uniform int n, In a, In b, Out sum) { launch[chunks(n)] add_task(n, a, b, sum); }

task void map_task(uniform int n, In x, Out y) {
    FOR_CHUNK(i, n) {
        float value = x[i];
        y[i] = sin(value) * exp(-value) + log(value);
    }
}

export void transcendental_map(uniform int n, In x, Out y) { launch[chunks(n)] map_task(n, x, y); }

// Four sums hide the adder's latency.
static inline uniform float dot(uniform int n, In a, In b) {
    float sums[4] = {0, 0, 0, 0};
    for (uniform int i = 0; i < n; i += 4 * programCount)
        for (uniform int v = 0; v < 4; v++)
            sums[v] += a[i + v * programCount + programIndex] * b[i + v * programCount + programIndex];
    return reduce_add(sums[0] + sums[1] + sums[2] + sums[3]);
}

task void dot_task(uniform int n, In a, In b, Out partial) {
    partial[taskIndex] = dot(min(n, CHUNK), a + taskIndex * CHUNK, b + taskIndex * CHUNK);
}

export uniform float dot_product(uniform int n, In a, In b) {
    uniform float partial[(1 << 26) / CHUNK];
    launch[chunks(n)] dot_task(n, a, b, partial);
    sync;
    float sum = 0;
    foreach (i = 0 ... chunks(n))
        sum += partial[i];
    return reduce_add(sum);
}

task void matvec_task(uniform int columns, In a, In x, Out y) {
    FOR_ROWS(i) y[i] = dot(columns, a + i * columns, x);
}

export void matvec(uniform int rows, uniform int columns, In a, In x, Out y) {
    launch[rows / ROWS] matvec_task(columns, a, x, y);
}

task void spmv_task(const uniform int starts[], const uniform int columns[], In values, In x, Out y) {
    for (uniform int i = taskIndex * 256; i < (uniform int)(taskIndex + 1) * 256; i++) {
        float sum = 0;
        foreach (k = starts[i] ... starts[i + 1])
            sum += values[k] * x[columns[k]];
        y[i] = reduce_add(sum);
    }
}

export void sparse_matvec(uniform int rows, const uniform int starts[], const uniform int columns[], In values, In x,
                          Out y) {
    launch[rows / 256] spmv_task(starts, columns, values, x, y);
}

// A task packs a panel of b that is two vectors wide, and keeps four rows of results in registers.
task void matmul_task(uniform int n, In a, In b, Out c) {
    uniform int left = taskIndex * 2 * programCount;
    varying float panel[4096][2];
    for (uniform int k = 0; k < n; k++)
        for (uniform int v = 0; v < 2; v++)
            panel[k][v] = b[k * n + left + v * programCount + programIndex];
    for (uniform int i = 0; i < n; i += 4) {
        float sums[4][2] = {{0, 0}, {0, 0}, {0, 0}, {0, 0}};
        In rows[4] = {a + i * n, a + (i + 1) * n, a + (i + 2) * n, a + (i + 3) * n};
        for (uniform int64 k = 0; k < n; k++)
            for (uniform int r = 0; r < 4; r++)
                for (uniform int v = 0; v < 2; v++)
                    sums[r][v] += rows[r][k] * panel[k][v];
        for (uniform int r = 0; r < 4; r++)
            for (uniform int v = 0; v < 2; v++)
                c[(i + r) * n + left + v * programCount + programIndex] = sums[r][v];
    }
}

export void matmul(uniform int n, In a, In b, Out c) { launch[n / (2 * programCount)] matmul_task(n, a, b, c); }

task void julia_task(uniform int width, uniform int height, uniform int limit, uniform int counts[]) {
    FOR_ROWS(y) foreach (x = 0 ... width) {
        float re = 3.0f * x / width - 1.5f, im = 2.0f * y / height - 1.0f;
        int count = 0;
        for (; count < limit; count++) {
            if (re * re + im * im > 4)
                break;
            unmasked { // lanes that have escaped may run on, which saves the blends
                float next = re * re - im * im - 0.8f;
                im = 2 * re * im + 0.156f;
                re = next;
            }
        }
        counts[y * width + x] = count;
    }
}

export void julia(uniform int width, uniform int height, uniform int limit, uniform int counts[]) {
    launch[height / ROWS] julia_task(width, height, limit, counts);
}

struct Body {
    float x, y, z, mass;
};

task void nbody_task(uniform int n, const uniform Body bodies[], Out accelerations) {
    foreach (i = taskIndex * 64 ... (taskIndex + 1) * 64) {
        float x = bodies[i].x, y = bodies[i].y, z = bodies[i].z, ax = 0, ay = 0, az = 0;
        for (uniform int j = 0; j < n; j++) {
            float dx = bodies[j].x - x, dy = bodies[j].y - y, dz = bodies[j].z - z;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
            float pull = bodies[j].mass * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        accelerations[3 * i] = ax;
        accelerations[3 * i + 1] = ay;
        accelerations[3 * i + 2] = az;
    }
}

export void nbody(uniform int n, const uniform Body bodies[], Out accelerations) {
    launch[n / 64] nbody_task(n, bodies, accelerations);
}

task void softmax_task(uniform int columns, In x, Out y) {
    FOR_ROWS(i) {
        In row = x + i * columns;
        Out result = y + i * columns;
        float largest = row[0], sum = 0;
        foreach (j = 0 ... columns)
            largest = max(largest, row[j]);
        uniform float top = reduce_max(largest);
        foreach (j = 0 ... columns) {
            float power = exp(row[j] - top);
            result[j] = power;
            sum += power;
        }
        uniform float scale = 1 / reduce_add(sum);
        foreach (j = 0 ... columns)
            result[j] *= scale;
    }
}

export void softmax(uniform int rows, uniform int columns, In x, Out y) {
    launch[rows / ROWS] softmax_task(columns, x, y);
}

// Four vectors of results at a time. Only those at the left and right edge test their columns.
static inline void convolve(uniform int width, uniform int height, uniform int radius, In weights, In image, Out result,
                            uniform int x, uniform int y, uniform bool is_edge) {
    float sums[4] = {0, 0, 0, 0};
    for (uniform int dy = max(-radius, -y); dy <= min(radius, height - 1 - y); dy++)
        for (uniform int dx = -radius; dx <= radius; dx++) {
            uniform float weight = weights[(dy + radius) * (2 * radius + 1) + dx + radius];
            In pixels = image + (y + dy) * width + x + dx;
            for (uniform int v = 0; v < 4; v++) {
                int lane = v * programCount + programIndex;
                if (!is_edge)
                    sums[v] += weight * pixels[lane];
                else if ((unsigned int)(x + dx + lane) < width)
                    sums[v] += weight * pixels[lane];
            }
        }
    for (uniform int v = 0; v < 4; v++)
        result[y * width + x + v * programCount + programIndex] = sums[v];
}

task void convolution_task(uniform int width, uniform int height, uniform int radius, In weights, In image, Out result) {
    FOR_ROWS(y) for (uniform int x = 0; x < width; x += 4 * programCount) {
        if (x < radius || x + 4 * programCount + radius > width)
            convolve(width, height, radius, weights, image, result, x, y, true);
        else
            convolve(width, height, radius, weights, image, result, x, y, false);
    }
}

export void convolution(uniform int width, uniform int height, uniform int radius, In weights, In image, Out result) {
    launch[height / ROWS] convolution_task(width, height, radius, weights, image, result);
}

// A sweep carries the border over, so the first can read the initial values where they are.
task void jacobi_task(uniform int n, In grid, Out next) {
    FOR_ROWS(y) {
        In row = grid + y * n;
        Out result = next + y * n;
        if (y == 0 || y == n - 1) {
            foreach (x = 0 ... n)
                result[x] = row[x];
            continue;
        }
        foreach (x = 0 ... n)
            result[x] = 0.25f * (row[x - n] + row[x + n] + row[x - 1] + row[x + 1]);
        result[0] = row[0];
        result[n - 1] = row[n - 1];
    }
}

export void jacobi(uniform int n, uniform int steps, In initial, Out grid, Out next) {
    for (uniform int step = 0; step < steps; step++) {
        launch[n / ROWS] jacobi_task(n, step == 0 ? initial : step % 2 ? next : grid, step % 2 ? grid : next);
        sync;
    }
}

// Complex numbers stay interleaved, so `i` and `run`, twice the stride, count floats.
static inline float turn(float d, float re, float im) {
    return d * re + shuffle(d, programIndex ^ 1) * (programIndex & 1 ? im : -im);
}

task void fft_task(uniform int n, uniform int run, In twiddles, In from, Out to) {
    uniform int begin = taskIndex * CHUNK;
    uniform int end = min(n, begin + CHUNK);
    int first = programIndex & -run;
    // Where a run is shorter than a vector, sums and products alternate within the two vectors stored.
    int source = (programIndex >> 1 & -run) + (programIndex & (run - 1)) + (programIndex & run ? programCount : 0);
    for (uniform int i = begin; i < end; i += programCount) {
        float a = from[i + programIndex], b = from[i + n + programIndex];
        if (run >= programCount) {
            uniform int block = i & -run;
            to[i + block + programIndex] = a + b;
            to[i + block + run + programIndex] = turn(a - b, twiddles[block], twiddles[block + 1]);
        } else {
            float w = twiddles[i + programIndex];
            float product = turn(a - b, shuffle(w, first), shuffle(w, first + 1));
            to[2 * i + programIndex] = shuffle(a + b, product, source);
            to[2 * i + programCount + programIndex] = shuffle(a + b, product, source + programCount / 2);
        }
    }
}

export void fft(uniform int n, In twiddles, In input, Out output, Out work) {
    In from = input;
    for (uniform int stride = 1; stride < n; stride *= 2) {
        Out to = count_trailing_zeros(n / stride) % 2 ? output : work;
        launch[chunks(n)] fft_task(n, 2 * stride, twiddles, from, to);
        sync;
        from = to;
    }
}
