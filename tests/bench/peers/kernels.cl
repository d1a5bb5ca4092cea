// The benchmark's kernels in OpenCL, written for a CPU: a work-item takes 16 neighbouring elements as one vector
// wherever it can. Sizes are powers of two, and a square's side is at least 64.

#define IN __global const float *restrict
#define OUT __global float *restrict
#define LANES ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

static float sum_of(float16 v) {
    float8 eight = v.lo + v.hi;
    return dot(eight.lo + eight.hi, (float4)1);
}

static float largest_of(float16 v) {
    float8 eight = max(v.lo, v.hi);
    float4 four = max(eight.lo, eight.hi);
    return max(max(four.x, four.y), max(four.z, four.w));
}

static float dot_of(int n, IN a, IN b) {
    float16 even = 0, odd = 0;
    for (int i = 0; i < n / 16; i += 2) {
        even += vload16(i, a) * vload16(i, b);
        odd += vload16(i + 1, a) * vload16(i + 1, b);
    }
    return sum_of(even + odd);
}

__kernel void vector_add(int n, IN a, IN b, OUT sum) {
    size_t i = get_global_id(0);
    vstore16(vload16(i, a) + vload16(i, b), i, sum);
}

__kernel void map(int n, IN x, OUT y) {
    float16 value = vload16(get_global_id(0), x);
    vstore16(sin(value) * exp(-value) + log(value), get_global_id(0), y);
}

__kernel void dot_tiles(int tile, IN a, IN b, OUT tiles) {
    size_t i = get_global_id(0);
    tiles[i] = dot_of(tile, a + i * tile, b + i * tile);
}

__kernel void sum_tiles(int count, IN tiles, OUT result) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += tiles[i];
    *result = sum;
}

__kernel void matvec(int n, IN a, IN x, OUT y) { y[get_global_id(0)] = dot_of(n, a + get_global_id(0) * n, x); }

// Eight rows by 16 columns to a work-item.
__kernel void matmul(int n, IN a, IN b, OUT c) {
    size_t row = 8 * get_global_id(0), column = 16 * get_global_id(1);
    float16 sums[8] = {0};
    for (int k = 0; k < n; k++) {
        float16 right = vload16(0, b + k * n + column);
#pragma unroll
        for (int r = 0; r < 8; r++)
            sums[r] += a[(row + r) * n + k] * right;
    }
#pragma unroll
    for (int r = 0; r < 8; r++)
        vstore16(sums[r], 0, c + (row + r) * n + column);
}

__kernel void julia(int n, __global int *counts) {
    int x = 16 * get_global_id(0), y = get_global_id(1);
    float16 re = 3.0f * convert_float16(x + LANES) / (float)n - 1.5f, im = 2.0f * y / n - 1.0f;
    int16 count = 0, is_inside = -1;
    for (int pass = 0; pass < JULIA_LIMIT; pass++) {
        is_inside &= re * re + im * im <= 4;
        if (!any(is_inside))
            break;
        float16 next = re * re - im * im - 0.8f;
        im = 2 * re * im + 0.156f;
        re = next;
        count -= is_inside;
    }
    vstore16(count, 0, counts + y * n + x);
}

__kernel void nbody(int n, __global const float4 *restrict bodies, OUT accelerations) {
    size_t first = 16 * get_global_id(0);
    float lanes[3][16];
    for (int i = 0; i < 16; i++) {
        float4 own = bodies[first + i];
        lanes[0][i] = own.x, lanes[1][i] = own.y, lanes[2][i] = own.z;
    }
    float16 x = vload16(0, lanes[0]), y = vload16(0, lanes[1]), z = vload16(0, lanes[2]), ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float16 dx = other.x - x, dy = other.y - y, dz = other.z - z;
        float16 inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
        float16 pull = other.w * inverse * inverse * inverse;
        ax += dx * pull, ay += dy * pull, az += dz * pull;
    }
    vstore16(ax, 0, lanes[0]), vstore16(ay, 0, lanes[1]), vstore16(az, 0, lanes[2]);
    for (int i = 0; i < 16; i++)
        vstore3((float3)(lanes[0][i], lanes[1][i], lanes[2][i]), first + i, accelerations);
}

static float16 load_near_edge(int n, IN row, int x) {
    float lanes[16];
    for (int i = 0; i < 16; i++)
        lanes[i] = x + i >= 0 && x + i < n ? row[x + i] : 0;
    return vload16(0, lanes);
}

static float16 load_with_zeros(int n, IN row, int x) {
    return x >= 0 && x + 16 <= n ? vload16(0, row + x) : load_near_edge(n, row, x);
}

__kernel void convolution(int n, IN weights, IN image, OUT result) {
    int x = 16 * get_global_id(0), y = get_global_id(1);
    float16 sum = 0;
    for (int dy = max(-RADIUS, -y); dy <= min(RADIUS, n - 1 - y); dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            sum += weights[(dy + RADIUS) * (2 * RADIUS + 1) + dx + RADIUS] *
                   load_with_zeros(n, image + (y + dy) * n, x + dx);
    vstore16(sum, 0, result + y * n + x);
}

// A row to a work-item. The border is carried over.
__kernel void jacobi(int n, IN grid, OUT next) {
    int y = get_global_id(0);
    for (int at = y * n; at < (y + 1) * n; at += 16) {
        IN own = grid + at;
        vstore16(y == 0 || y == n - 1
                     ? vload16(0, own)
                     : 0.25f * (vload16(0, own - n) + vload16(0, own + n) + vload16(0, own - 1) + vload16(0, own + 1)),
                 0, next + at);
    }
    next[y * n] = grid[y * n];
    next[y * n + n - 1] = grid[y * n + n - 1];
}

__kernel void softmax(int n, IN x, OUT y) {
    size_t begin = get_global_id(0) * n / 16, end = begin + n / 16;
    float16 largest = -INFINITY, sum = 0;
    for (size_t i = begin; i < end; i++)
        largest = max(largest, vload16(i, x));
    float top = largest_of(largest);
    for (size_t i = begin; i < end; i++) {
        float16 power = exp(vload16(i, x) - top);
        vstore16(power, i, y);
        sum += power;
    }
    float scale = 1 / sum_of(sum);
    for (size_t i = begin; i < end; i++)
        vstore16(vload16(i, y) * scale, i, y);
}

__kernel void spmv(int n, __global const int *starts, __global const int *columns, IN values, IN x, OUT y) {
    size_t row = get_global_id(0);
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}

static void butterfly(int i, int count, int stride, IN twiddles, IN from, OUT to) {
    int block = i & -stride;
    float2 a = vload2(i, from), b = vload2(i + count, from), w = vload2(block, twiddles), d = a - b;
    vstore2(a + b, i + block, to);
    vstore2(d * w.x + d.yx * (float2)(-w.y, w.y), i + block + stride, to);
}

// Eight butterflies to a work-item.
__kernel void fft_stage(int stride, IN twiddles, IN from, OUT to) {
    int i = 8 * get_global_id(0), count = 8 * get_global_size(0), block = i & -stride;
    if (stride < 8) {
        for (int k = 0; k < 8; k++)
            butterfly(i + k, count, stride, twiddles, from, to);
        return;
    }
    float16 a = vload16(0, from + 2 * i), b = vload16(0, from + 2 * (i + count)), d = a - b;
    float2 w = vload2(block, twiddles);
    float16 signs = convert_float16(2 * (LANES & 1) - 1);
    vstore16(a + b, 0, to + 2 * (i + block));
    vstore16(d * w.x + d.s1032547698badcfe * signs * w.y, 0, to + 2 * (i + block + stride));
}

// The grid kernels, line for line as in ../workloads/grid.c.

__kernel void grid_matmul(int n, IN a, IN b, OUT c) {
    __local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        right[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

__kernel void grid_dot(int n, IN a, IN b, OUT partial) {
    __local float cache[DOT_THREADS];
    int t = get_local_id(0);
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sum += a[i] * b[i];
    cache[t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int apart = get_local_size(0) / 2; apart > 0; apart /= 2) {
        if (t < apart)
            cache[t] += cache[t + apart];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        partial[get_group_id(0)] = cache[0];
}
