// Robust Gram, skip-gram and CBOW with negative sampling, on a GPU.
//
// Each block is one warp, which takes pieces of lines from a queue. It subsamples a piece as
// sampling.py does, and steps through the windows in tiles as tile.py does. A lane holds four
// columns of each row. Changes are added atomically, so none is lost, and a warp keeps no row for
// longer than a tile, so few are stale.
//
// The compiler is given STRIDE and WIDTH, in floats, and AVERAGE, which is 1 for CBOW.

typedef long long i64;
typedef unsigned long long u64;

constexpr int WARP = 32;
constexpr unsigned EVERY_LANE = 0xffffffffu;
constexpr int ROWS = AVERAGE ? 1 : 5, COLUMNS = 6;  // predictors and targets: a pair for each lane
constexpr int PAIRS = ROWS * COLUMNS;
constexpr int PARTS = (WIDTH + 4 * WARP - 1) / (4 * WARP);  // of a row, for each lane
constexpr int UNROLLED = PARTS <= 4 ? PARTS : 1;

#define INLINE __device__ __forceinline__
#define EACH(index, size) _Pragma("unroll") for (int index = 0; index < (size); index++)
#define EACH_PART(part) _Pragma("unroll UNROLLED") for (int part = 0; part < PARTS; part++)

INLINE float4 zero() { return make_float4(0, 0, 0, 0); }
INLINE float4 operator*(float a, float4 b) { return make_float4(a * b.x, a * b.y, a * b.z, a * b.w); }
INLINE float4 operator+(float4 a, float4 b) {
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}
INLINE float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

// This lane's columns of a matrix. The row of word -1 is zero, and stays so.
struct Matrix {
    float* flat;

    INLINE int column(int part) const { return 4 * (part * WARP + threadIdx.x); }

    INLINE float4 get(int word, int part) const {
        if (word < 0 || column(part) >= WIDTH) return zero();
        // This load passes the multiprocessor's own cache, which does not see other warps' changes.
        return __ldcg((const float4*)(flat + (i64)word * STRIDE + column(part)));
    }

    INLINE void add(int word, int part, float4 change) const {
        if (word < 0 || column(part) >= WIDTH) return;
        float* at = flat + (i64)word * STRIDE + column(part);
#if __CUDA_ARCH__ >= 900
        atomicAdd((float4*)at, change);
#else
        atomicAdd(at, change.x), atomicAdd(at + 1, change.y);
        atomicAdd(at + 2, change.z), atomicAdd(at + 3, change.w);
#endif
    }
};

INLINE u64 random_bits(u64 seed, u64 position) {
    u64 z = seed + position * 0x9E3779B97F4A7C15ull;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ull;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBull;
    return z ^ (z >> 31);
}

INLINE int below(u64 bits, unsigned bound) { return __umulhi(bits >> 32, bound); }

// The part of the corpus that is on the device, and how windows are laid on it.
struct Text {
    const int* ids;
    i64 start, stop;
    const i64* keep;
    int window;
    u64 seed;

    // The word at a position, or -1 if it is dropped or lies outside [low, high).
    INLINE int survivor(i64 at, i64 low, i64 high) const {
        if (at < max(low, start) || at >= min(high, stop)) return -1;
        int word = ids[at - start];
        return (unsigned)random_bits(seed, at) < keep[word] ? word : -1;
    }
};

// A piece's words are words[0:centres]. With those that its windows reach, they are [first:last].
struct Laid {
    int first, centres, last;
};

INLINE Laid lay_windows(const Text& text, const i64* piece, int* words, int* reaches) {
    const i64 low = max(piece[0], text.start), start = piece[1];
    const i64 stop = piece[2], high = min(piece[3], text.stop);
    const unsigned earlier_lanes = (1u << threadIdx.x) - 1;
    int before = 0, centres = 0, size = 0;
    for (i64 top = start; top > low && before < text.window; top -= WARP) {
        int word = text.survivor(top - 1 - threadIdx.x, low, high);
        unsigned kept = __ballot_sync(EVERY_LANE, word >= 0);
        int distance = before + __popc(kept & earlier_lanes) + 1;
        if (word >= 0 && distance <= text.window) words[-distance] = word;
        before += __popc(kept);
    }
    for (i64 base = start; base < high && (base < stop || size - centres < text.window); base += WARP) {
        i64 at = base + threadIdx.x;
        int word = text.survivor(at, low, high);
        unsigned kept = __ballot_sync(EVERY_LANE, word >= 0);
        int place = size + __popc(kept & earlier_lanes);
        bool centre = word >= 0 && at < stop;
        if (word >= 0) words[place] = word;
        if (centre) reaches[place] = 1 + below(random_bits(text.seed, at), text.window);
        size += __popc(kept);
        centres += __popc(__ballot_sync(EVERY_LANE, centre));
    }
    __syncwarp();
    return {-min(before, text.window), centres, size};
}

struct Noise {
    const i64* table;  // as fill_alias_table makes it
    int size, negative;
    u64 seed;

    // Negative k, from 1 up, of the window with this number. Past the last it is -1.
    INLINE int draw(i64 window, int k) const {
        if (k > negative) return -1;
        u64 bits = random_bits(seed, window * (negative + 1) + k);
        int word = below(bits, size);
        u64 entry = __ldg(table + word);
        return (unsigned)bits < (unsigned)entry ? word : entry >> 32;
    }
};

struct Model {
    Matrix inputs, outputs;
    const float* paces;  // the share of each step that a word takes

    INLINE float pace(int word) const { return __ldg(paces + max(word, 0)); }
};

// What predicts in a tile: a few context words, or for CBOW the window's mean.
struct Predictors {
    int words[ROWS], count;
    float4 mean[PARTS], change[PARTS];
};

// One gradient step. Lane k < COLUMNS brings target k, and target 0 may be the true word.
// Returns this lane's part of the loss.
INLINE float step(const Model& model, Predictors& hs, int target, bool has_true, float rate) {
    __shared__ float4 terms[PAIRS][WARP / 4 + 1];  // padded, so that lanes read different banks
    __shared__ __align__(16) float slopes[WARP];
    const int lane = threadIdx.x;
    int targets[COLUMNS];
    float4 h[ROWS], y[COLUMNS];
    float h_pace[ROWS], y_pace[COLUMNS];
    auto load = [&](int part) {
        EACH(j, ROWS) h[j] = AVERAGE ? hs.mean[part] : model.inputs.get(hs.words[j], part);
        EACH(k, COLUMNS) y[k] = model.outputs.get(targets[k], part);
    };

    EACH(k, COLUMNS) targets[k] = __shfl_sync(EVERY_LANE, target, k);
    EACH(k, COLUMNS) y_pace[k] = model.pace(targets[k]);
    EACH(j, ROWS) h_pace[j] = AVERAGE ? 1 : model.pace(hs.words[j]);
    float sums[PAIRS] = {};
    EACH_PART(part) {
        load(part);
        EACH(j, ROWS) EACH(k, COLUMNS) sums[j * COLUMNS + k] += dot(h[j], y[k]);
    }
    EACH(pair, PAIRS) ((float*)terms[pair])[lane] = sums[pair];
    const bool present = __shfl_sync(EVERY_LANE, target, lane % COLUMNS) >= 0;
    __syncwarp();

    float loss = 0, slope = 0;
    if (present && lane < hs.count * COLUMNS) {
        float4 total = terms[lane][0];
        EACH(i, WARP / 4 - 1) total = total + terms[lane][i + 1];
        const float score = (total.x + total.y) + (total.z + total.w);
        const float label = has_true && lane % COLUMNS == 0, small = __expf(-fabsf(score));
        slope = rate * (label - __fdividef(score < 0 ? small : 1, 1 + small));
        loss = __logf(1 + small) + (score < 0 ? 0 : score) - label * score;
    }
    slopes[lane] = slope;
    __syncwarp();

    float g[PAIRS];
    EACH(pair, PAIRS) g[pair] = slopes[pair];
    EACH_PART(part) {
        if (PARTS > 1) load(part);
        EACH(k, COLUMNS) {
            float4 change = g[k] * h[0];
            EACH(j, ROWS - 1) change = change + g[(j + 1) * COLUMNS + k] * h[j + 1];
            model.outputs.add(targets[k], part, y_pace[k] * change);
        }
        EACH(j, ROWS) {
            float4 change = g[j * COLUMNS] * y[0];
            EACH(k, COLUMNS - 1) change = change + g[j * COLUMNS + k + 1] * y[k + 1];
            if (AVERAGE) hs.change[part] = hs.change[part] + change;
            else model.inputs.add(hs.words[j], part, h_pace[j] * change);
        }
    }
    return loss;
}

// The closed form of the penalties' gradient flow, over this much time.
INLINE void penalise(const Model& model, int word, float shrink, float tie, float time) {
    const float of_sum = expm1f(-2 * shrink * time);
    const float of_difference = expm1f(-(2 * shrink + 4 * tie) * time);
    const float own = (of_sum + of_difference) / 2, other = (of_sum - of_difference) / 2;
    EACH_PART(part) {
        const float4 x = model.inputs.get(word, part), y = model.outputs.get(word, part);
        model.inputs.add(word, part, own * x + other * y);
        model.outputs.add(word, part, own * y + other * x);
    }
}

// `room` has `room_size` numbers for each warp: a piece's reaches, then words, with the piece's
// first at `origin`. `totals` gains the loss, the number of predictions, and the pieces taken.
extern "C" __global__ void __launch_bounds__(WARP, 1) train_windows(
    float* inputs, float* outputs, const float* paces, const float* shares, float shrink, float tie,
    const i64* table, int vocabulary, int negative, const i64* keep, int window,
    int* room, i64 room_size, int origin,
    const int* ids, i64 ids_start, i64 ids_stop, const i64* pieces, int piece_count,
    float first_rate, float last_rate, u64 window_seed, u64 negative_seed, double* totals
) {
    const Model model{{inputs}, {outputs}, paces};
    const Text text{ids, ids_start, ids_stop, keep, window, window_seed};
    const Noise noise{table, vocabulary, negative, negative_seed};
    const int lane = threadIdx.x;
    int *reaches = room + blockIdx.x * room_size, *words = reaches + origin;
    double loss = 0, predictions = 0;

    while (true) {
        __syncwarp();  // every lane is done with the last piece's words
        const int taken = __shfl_sync(EVERY_LANE, lane ? 0 : (int)atomicAdd(totals + 2, 1.0), 0);
        if (taken >= piece_count) break;
        const i64* piece = pieces + 4 * (i64)taken;
        const i64 number = piece[1];  // of its first window
        const Laid laid = lay_windows(text, piece, words, reaches);
        const float rate = first_rate + (last_rate - first_rate) * taken / piece_count;
        int drawn = noise.draw(number, lane % COLUMNS);

        for (int i = 0; i < laid.centres; i++) {
            const int word = words[i], start = max(laid.first, i - reaches[i]);
            const int size = min(laid.last, i + reaches[i] + 1) - start - 1;
            const int early = drawn;  // a window ahead, since rows cannot be fetched without it
            drawn = noise.draw(number + i + 1, lane % COLUMNS);
            auto context = [&](int j) { return j < size ? words[start + j + (start + j >= i)] : -1; };

            Predictors hs;
            if (AVERAGE && size) EACH_PART(part) {
                float4 total = zero();
                for (int j = 0; j < size; j += 10) {
                    EACH(n, 10) total = total + model.inputs.get(context(j + n), part);
                }
                hs.mean[part] = (1.0f / size) * total, hs.change[part] = zero();
            }
            const int rows = AVERAGE ? min(size, 1) : size;
            for (int first = 0; first < rows; first += ROWS) {
                hs.count = min(ROWS, rows - first);
                EACH(j, ROWS) hs.words[j] = context(first + j);
                for (int k = 0; k <= negative; k += COLUMNS) {
                    int target = k ? noise.draw(number + i, k + lane % COLUMNS) : early;
                    // As in word2vec, a negative that is the centre word counts for nothing.
                    target = k + lane == 0 ? word : target == word ? -1 : target;
                    loss += step(model, hs, target, k == 0, rate);
                }
            }
            if (AVERAGE) for (int j = 0; j < size; j += 10) {  // each takes the mean's whole change
                EACH(n, 10) {
                    const int other = context(j + n);
                    EACH_PART(part) model.inputs.add(other, part, model.pace(other) * hs.change[part]);
                }
            }
            predictions += rows;
            if (shrink > 0 || tie > 0) {
                penalise(model, word, shrink, tie, rate * __ldg(shares + word) * model.pace(word));
            }
        }
    }
    atomicAdd(totals, loss);
    if (lane == 0) atomicAdd(totals + 1, predictions);
}
