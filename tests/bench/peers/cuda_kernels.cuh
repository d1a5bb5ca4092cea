// The twelve kernels in CUDA, by the same methods as the hand-written shaders. Blocks have 256 threads. Sizes are powers
// of two, and a square's side is at least 64.
#include <cub/block/block_reduce.cuh>

enum { THREADS = 256, SIDE = 16 };

using In = const float *__restrict__;
using Out = float *__restrict__;

__device__ static int along_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ static int along_y() { return blockIdx.y * blockDim.y + threadIdx.y; }

struct Sum {
    __device__ float operator()(float a, float b) const { return a + b; }
};

struct Largest {
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

// Every thread gets the result. A kernel may use each operation once.
template <typename Operation> __device__ static float over_block(float value, Operation operation) {
    using Reduction = cub::BlockReduce<float, THREADS>;
    __shared__ typename Reduction::TempStorage storage;
    __shared__ float result;
    value = Reduction(storage).Reduce(value, operation);
    if (threadIdx.x == 0)
        result = value;
    __syncthreads();
    return result;
}

__global__ static void vector_add(int n, In a, In b, Out sum) {
    if (int i = along_x(); i < n)
        sum[i] = a[i] + b[i];
}

__global__ static void map(int n, In x, Out y) {
    if (int i = along_x(); i < n)
        y[i] = sinf(x[i]) * expf(-x[i]) + logf(x[i]);
}

__global__ static void dot(int n, In a, In b, float *result) {
    float sum = 0;
    for (int i = along_x(); i < n; i += gridDim.x * THREADS)
        sum += a[i] * b[i];
    sum = over_block(sum, Sum());
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

__global__ static void matvec(int n, In a, In x, Out y) {
    float sum = 0;
    for (int j = threadIdx.x; j < n; j += THREADS)
        sum += a[blockIdx.x * n + j] * x[j];
    sum = over_block(sum, Sum());
    if (threadIdx.x == 0)
        y[blockIdx.x] = sum;
}

// A block makes 64 by 64 results, and each thread 4 by 4 of them.
__global__ static void matmul(int n, In a, In b, Out c) {
    __shared__ float4 left[SIDE][SIDE], right[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y, row = 4 * along_y(), column = 4 * along_x();
    float4 sums[4] = {};
    for (int start = 0; start < n; start += SIDE) {
        int at = row * n + start + x;
        left[y][x] = {a[at], a[at + n], a[at + 2 * n], a[at + 3 * n]};
        right[y][x] = *reinterpret_cast<const float4 *>(&b[(start + y) * n + column]);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < SIDE; k++) {
            float4 l = left[y][k], v = right[k][x];
            float factors[4] = {l.x, l.y, l.z, l.w};
#pragma unroll
            for (int r = 0; r < 4; r++)
                sums[r] = {sums[r].x + factors[r] * v.x, sums[r].y + factors[r] * v.y, sums[r].z + factors[r] * v.z,
                           sums[r].w + factors[r] * v.w};
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 4; r++)
        *reinterpret_cast<float4 *>(&c[(row + r) * n + column]) = sums[r];
}

__global__ static void julia(int n, int *counts) {
    float re = 3.0f * along_x() / n - 1.5f, im = 2.0f * along_y() / n - 1.0f;
    int count = 0;
    for (; count < JULIA_LIMIT && re * re + im * im <= 4; count++) {
        float next = re * re - im * im - 0.8f;
        im = 2 * re * im + 0.156f;
        re = next;
    }
    counts[along_y() * n + along_x()] = count;
}

__global__ static void nbody(int n, const float4 *__restrict__ bodies, float3 *__restrict__ accelerations) {
    __shared__ float4 tile[THREADS];
    float4 own = bodies[along_x()];
    float3 sum = {};
    for (int start = 0; start < n; start += THREADS) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
#pragma unroll 16
        for (float4 other : tile) {
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
            float pull = other.w * inverse * inverse * inverse;
            sum = {sum.x + dx * pull, sum.y + dy * pull, sum.z + dz * pull};
        }
        __syncthreads();
    }
    accelerations[along_x()] = sum;
}

__global__ static void convolution(int n, In weights, In image, Out result) {
    constexpr int radius = CONVOLUTION_RADIUS, taps = 2 * radius + 1, span = SIDE + 2 * radius;
    __shared__ float tile[span * span];
    for (int i = threadIdx.y * SIDE + threadIdx.x; i < span * span; i += THREADS) {
        int x = blockIdx.x * SIDE + i % span - radius, y = blockIdx.y * SIDE + i / span - radius;
        tile[i] = x >= 0 && x < n && y >= 0 && y < n ? image[y * n + x] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int dy = 0; dy < taps; dy++)
        for (int dx = 0; dx < taps; dx++)
            sum += weights[dy * taps + dx] * tile[(threadIdx.y + dy) * span + threadIdx.x + dx];
    result[along_y() * n + along_x()] = sum;
}

__global__ static void jacobi(int n, In grid, Out next) {
    int x = along_x(), y = along_y(), at = y * n + x;
    bool is_inside = x > 0 && x < n - 1 && y > 0 && y < n - 1;
    next[at] = is_inside ? 0.25f * (grid[at - n] + grid[at + n] + grid[at - 1] + grid[at + 1]) : grid[at];
}

__global__ static void softmax(int n, In x, Out y) {
    int first = blockIdx.x * n + threadIdx.x, end = (blockIdx.x + 1) * n;
    float largest = -INFINITY, sum = 0;
    for (int i = first; i < end; i += THREADS)
        largest = fmaxf(largest, x[i]);
    largest = over_block(largest, Largest());
    for (int i = first; i < end; i += THREADS)
        sum += expf(x[i] - largest);
    float scale = 1 / over_block(sum, Sum());
    for (int i = first; i < end; i += THREADS)
        y[i] = expf(x[i] - largest) * scale;
}

// Eight threads to a row, which is about half of its elements.
__global__ static void spmv(const int *__restrict__ starts, const int *__restrict__ columns, In values, In x, Out y) {
    int row = along_x() / 8, lane = along_x() % 8;
    float sum = 0;
    for (int k = starts[row] + lane; k < starts[row + 1]; k += 8)
        sum += values[k] * x[columns[k]];
    for (int apart = 4; apart > 0; apart /= 2)
        sum += __shfl_down_sync(~0u, sum, apart, 8);
    if (lane == 0)
        y[row] = sum;
}

__global__ static void fft_stage(int stride, const float2 *__restrict__ twiddles, const float2 *__restrict__ from,
                                 float2 *__restrict__ to) {
    int i = along_x(), block = i & -stride;
    float2 a = from[i], b = from[i + gridDim.x * THREADS], w = twiddles[block], d = {a.x - b.x, a.y - b.y};
    to[i + block] = {a.x + b.x, a.y + b.y};
    to[i + block + stride] = {d.x * w.x - d.y * w.y, d.x * w.y + d.y * w.x};
}
