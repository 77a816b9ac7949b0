// The twins of the kernels in sweeps.py, which says what each does and what its arrays hold.
// A block is one warp, and takes one row. Its 32 lanes take the row's columns in turn.

#define KERNEL extern "C" __global__ void
#define EACH_COLUMN(d) for (int d = threadIdx.x; d < stride; d += 32)
#define ROW(matrix, row_id) ((matrix) + (long long)(row_id) * stride)

KERNEL blend(
    int stride, float* target, const float* base, const float* retained,
    const long long* offsets, const int* columns, const float* values, const float* source
) {
    const unsigned row = blockIdx.x;
    EACH_COLUMN(d) {
        float sum = retained[row] * ROW(base, row)[d];
#pragma unroll 8
        for (long long entry = offsets[row]; entry < offsets[row + 1]; entry++) {
            sum += values[entry] * ROW(source, columns[entry])[d];
        }
        ROW(target, row)[d] = sum;
    }
}

KERNEL relax(int stride, float* rows, float* gaps, const float* strengths, float time) {
    const float change = expm1f(-2 * strengths[blockIdx.x] * time);
    EACH_COLUMN(d) {
        ROW(rows, blockIdx.x)[d] += change * ROW(gaps, blockIdx.x)[d];
        ROW(gaps, blockIdx.x)[d] *= 1 + change;
    }
}

KERNEL threshold(int stride, float* rows, const float* strengths, float time) {
    const float step = strengths[blockIdx.x] * time;
    EACH_COLUMN(d) {
        ROW(rows, blockIdx.x)[d] -= min(max(ROW(rows, blockIdx.x)[d], -step), step);
    }
}
