// Robust Gram, skip-gram and CBOW with negative sampling, on a GPU.
//
// Each block is one warp, which takes pieces of lines from a queue. The warp subsamples a piece as
// sampling.py does, and steps through the windows in tiles as tile.py does. A lane holds four
// columns of each row. Changes are added atomically, so none is lost, and a warp keeps no row for
// longer than a tile, so few are stale.
//
// The compiler is given STRIDE and WIDTH, in floats, and AVERAGE, which is 1 for CBOW.

typedef long long i64;
typedef unsigned long long u64;

constexpr int WARP = 32;
constexpr unsigned EVERY_LANE = 0xffffffffu;
constexpr int NO_WORD = -1;

// The shape of a tile. Each pair of a predictor and a target has a lane.
constexpr int PREDICTORS = AVERAGE ? 1 : 5;
constexpr int TARGETS = 6;
constexpr int PAIRS = PREDICTORS * TARGETS;

// A row is worked on in parts of 4 * WARP columns. Loops over a few parts are unrolled.
constexpr int PARTS = (WIDTH + 4 * WARP - 1) / (4 * WARP);
constexpr int UNROLLED = PARTS <= 4 ? PARTS : 1;

constexpr int CONTEXT_BLOCK = 10;  // CBOW's context words that one unrolled loop takes

#define INLINE __device__ __forceinline__
#define EACH(index, size) _Pragma("unroll") for (int index = 0; index < (size); index++)
#define EACH_PART(part) _Pragma("unroll UNROLLED") for (int part = 0; part < PARTS; part++)

INLINE float4 zero() { return make_float4(0, 0, 0, 0); }

INLINE float4 operator*(float a, float4 b) {
    return make_float4(a * b.x, a * b.y, a * b.z, a * b.w);
}

INLINE float4 operator+(float4 a, float4 b) {
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

INLINE float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

// This lane's columns of a matrix. The row of NO_WORD is zero, and stays so.
struct Matrix {
    float* flat;  // (n_words * STRIDE)

    INLINE int column(int part) const { return 4 * (part * WARP + threadIdx.x); }

    INLINE float4 get(int word, int part) const {
        if (word < 0 || column(part) >= WIDTH) return zero();
        // This load bypasses the multiprocessor's cache, which does not see other warps' changes.
        return __ldcg((const float4*)(flat + (i64)word * STRIDE + column(part)));
    }

    INLINE void add(int word, int part, float4 change) const {
        if (word < 0 || column(part) >= WIDTH) return;
        float* address = flat + (i64)word * STRIDE + column(part);
#if __CUDA_ARCH__ >= 900
        atomicAdd((float4*)address, change);
#else
        atomicAdd(address, change.x);
        atomicAdd(address + 1, change.y);
        atomicAdd(address + 2, change.z);
        atomicAdd(address + 3, change.w);
#endif
    }
};

// 64 random bits: the output function of SplitMix64, as in sampling.py.
INLINE u64 random_bits(u64 seed, u64 position) {
    u64 z = seed + position * 0x9E3779B97F4A7C15ull;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ull;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBull;
    return z ^ (z >> 31);
}

// A number from 0 to bound - 1, made of the high half of the bits.
INLINE int below(u64 bits, unsigned bound) { return __umulhi(bits >> 32, bound); }

// The shard of the corpus that is on the device, and how windows are laid on it.
struct Text {
    const int* ids;  // (stop - start): word ids
    i64 start;       // the shard's token offsets in the corpus
    i64 stop;
    const i64* keep_chances;  // (n_words): each word's chance of surviving subsampling, out of 2^32
    int window;
    u64 seed;
    u64 turn;

    // The random bits of the token at an offset, as _turned_bits in sampling.py gives them.
    INLINE u64 bits(i64 offset) const {
        return random_bits(seed, offset) + turn * 0x6A09E6679E3779B9ull;
    }

    // The word at a token offset, or NO_WORD if it is dropped or lies outside [low, high).
    INLINE int kept_word(i64 offset, i64 low, i64 high) const {
        if (offset < max(low, start) || offset >= min(high, stop)) return NO_WORD;
        int word = ids[offset - start];
        return (unsigned)bits(offset) < keep_chances[word] ? word : NO_WORD;
    }
};

// A subsampled piece is words[0:n_centres]. With the context that its windows reach, it is
// words[start:stop], where `start` is zero or negative.
struct Subsampled {
    int start;
    int n_centres;
    int stop;
};

// Subsample a piece (line start, start, stop, line stop) into `words`, and draw the reach of each
// centre's window into `reaches`. Each lane looks at one token, and a ballot tells the lane how
// many tokens were kept before its own.
INLINE Subsampled lay_windows(const Text& text, const i64* piece, int* words, int* reaches) {
    const i64 line_start = max(piece[0], text.start);
    const i64 start = piece[1];
    const i64 stop = piece[2];
    const i64 line_stop = min(piece[3], text.stop);
    const unsigned earlier_lanes = (1u << threadIdx.x) - 1;
    int n_before = 0;
    int n_centres = 0;
    int n_words = 0;

    // Walk back from the piece, until a whole window of tokens is kept.
    for (i64 top = start; top > line_start && n_before < text.window; top -= WARP) {
        int word = text.kept_word(top - 1 - threadIdx.x, line_start, line_stop);
        unsigned kept_lanes = __ballot_sync(EVERY_LANE, word >= 0);
        int distance = n_before + __popc(kept_lanes & earlier_lanes) + 1;
        if (word >= 0 && distance <= text.window) words[-distance] = word;
        n_before += __popc(kept_lanes);
    }

    // Walk through the piece, and on until a whole window of tokens is kept after it.
    for (i64 base = start;
         base < line_stop && (base < stop || n_words - n_centres < text.window);
         base += WARP) {
        i64 offset = base + threadIdx.x;
        int word = text.kept_word(offset, line_start, line_stop);
        unsigned kept_lanes = __ballot_sync(EVERY_LANE, word >= 0);
        int position = n_words + __popc(kept_lanes & earlier_lanes);
        bool is_centre = word >= 0 && offset < stop;
        if (word >= 0) words[position] = word;
        if (is_centre) reaches[position] = 1 + below(text.bits(offset), text.window);
        n_words += __popc(kept_lanes);
        n_centres += __popc(__ballot_sync(EVERY_LANE, is_centre));
    }
    __syncwarp();
    return {-min(n_before, text.window), n_centres, n_words};
}

// The distribution that negatives are drawn from.
struct Noise {
    const i64* alias_table;  // (n_words), as fill_alias_table makes it
    int n_words;
    int n_negatives;
    u64 seed;

    // Negative k, from 1 up, of the window with this number. Past the last it is NO_WORD.
    INLINE int draw(i64 window, int k) const {
        if (k > n_negatives) return NO_WORD;
        u64 bits = random_bits(seed, window * (n_negatives + 1) + k);
        int word = below(bits, n_words);
        u64 entry = __ldg(alias_table + word);
        return (unsigned)bits < (unsigned)entry ? word : entry >> 32;
    }
};

struct Model {
    Matrix inputs;
    Matrix outputs;
    const float* paces;  // (n_words): the share of each step that a word takes

    INLINE float pace(int word) const { return __ldg(paces + max(word, 0)); }
};

// What predicts in a tile: a few context words, or for CBOW the window's mean.
struct Predictors {
    int words[PREDICTORS];
    int count;
    float4 mean[PARTS];
    float4 change[PARTS];  // to the mean, summed over the window's tiles
};

// One gradient step on a tile, with h, y and g as in tile.py. Lane k < TARGETS brings target k.
// With `has_true_word`, target 0 is the centre word. Returns this lane's part of the loss.
INLINE float step_tile(
    const Model& model, Predictors& predictors, int target, bool has_true_word, float rate
) {
    // Each lane's part of each pair's score. Rows are padded, so that lanes read different banks.
    __shared__ float4 score_terms[PAIRS][WARP / 4 + 1];
    __shared__ __align__(16) float step_factors[WARP];
    const int lane = threadIdx.x;
    int targets[TARGETS];
    float4 h[PREDICTORS];
    float4 y[TARGETS];
    float h_pace[PREDICTORS];
    float y_pace[TARGETS];
    auto load_rows = [&](int part) {
        EACH(j, PREDICTORS) {
            h[j] = AVERAGE ? predictors.mean[part] : model.inputs.get(predictors.words[j], part);
        }
        EACH(k, TARGETS) y[k] = model.outputs.get(targets[k], part);
    };

    EACH(k, TARGETS) targets[k] = __shfl_sync(EVERY_LANE, target, k);
    EACH(k, TARGETS) y_pace[k] = model.pace(targets[k]);
    EACH(j, PREDICTORS) h_pace[j] = AVERAGE ? 1 : model.pace(predictors.words[j]);

    // Each lane multiplies its own columns, for every pair.
    float sums[PAIRS] = {};
    EACH_PART(part) {
        load_rows(part);
        EACH(j, PREDICTORS) {
            EACH(k, TARGETS) sums[j * TARGETS + k] += dot(h[j], y[k]);
        }
    }
    EACH(pair, PAIRS) ((float*)score_terms[pair])[lane] = sums[pair];
    const bool has_target = __shfl_sync(EVERY_LANE, target, lane % TARGETS) >= 0;
    __syncwarp();

    // Each lane takes one pair: it adds up the pair's score, and finds the loss and the factor.
    float loss = 0;
    float factor = 0;
    if (has_target && lane < predictors.count * TARGETS) {
        float4 total = score_terms[lane][0];
        EACH(i, WARP / 4 - 1) total = total + score_terms[lane][i + 1];
        const float score = (total.x + total.y) + (total.z + total.w);
        const float label = has_true_word && lane % TARGETS == 0;
        const float decay = __expf(-fabsf(score));
        factor = rate * (label - __fdividef(score < 0 ? decay : 1, 1 + decay));
        loss = __logf(1 + decay) + (score < 0 ? 0 : score) - label * score;
    }
    step_factors[lane] = factor;
    __syncwarp();

    // Each lane changes its own columns of every row.
    float g[PAIRS];
    EACH(pair, PAIRS) g[pair] = step_factors[pair];
    EACH_PART(part) {
        if (PARTS > 1) load_rows(part);  // a lone part is still in the registers
        EACH(k, TARGETS) {
            float4 change = g[k] * h[0];
            EACH(j, PREDICTORS - 1) change = change + g[(j + 1) * TARGETS + k] * h[j + 1];
            model.outputs.add(targets[k], part, y_pace[k] * change);
        }
        EACH(j, PREDICTORS) {
            float4 change = g[j * TARGETS] * y[0];
            EACH(k, TARGETS - 1) change = change + g[j * TARGETS + k + 1] * y[k + 1];
            if (AVERAGE) {
                predictors.change[part] = predictors.change[part] + change;
            } else {
                model.inputs.add(predictors.words[j], part, h_pace[j] * change);
            }
        }
    }
    return loss;
}

// Follow the gradient of a word's penalties for `time`, in the closed form that steps.py explains.
INLINE void penalise(const Model& model, int word, float shrink, float tie, float time) {
    const float sum_decay = expm1f(-2 * shrink * time);
    const float difference_decay = expm1f(-(2 * shrink + 4 * tie) * time);
    const float self_factor = (sum_decay + difference_decay) / 2;
    const float cross_factor = (sum_decay - difference_decay) / 2;
    EACH_PART(part) {
        const float4 x = model.inputs.get(word, part);
        const float4 y = model.outputs.get(word, part);
        model.inputs.add(word, part, self_factor * x + cross_factor * y);
        model.outputs.add(word, part, self_factor * y + cross_factor * x);
    }
}

// Train on `pieces` (n_pieces, 4), while the rate goes linearly from `first_rate` to `last_rate`.
//
// `penalty_shares` (n_words) has the part of a word's penalty that each of its occurrences carries.
// `scratch` has `scratch_per_warp` numbers for each warp: a piece's reaches and then its words,
// with the piece's first word at `words_origin`.
// `totals` (3) gains the loss, the number of predictions, and the number of pieces taken. The last
// serves as the queue.
extern "C" __global__ void __launch_bounds__(WARP, 1) train_windows(
    float* inputs, float* outputs, const float* paces,
    const float* penalty_shares, float shrink, float tie,
    const i64* alias_table, int n_words, int n_negatives,
    const i64* keep_chances, int window,
    int* scratch, i64 scratch_per_warp, int words_origin,
    const int* ids, i64 ids_start, i64 ids_stop,
    const i64* pieces, int n_pieces,
    float first_rate, float last_rate,
    u64 window_seed, u64 turn, u64 negative_seed,
    double* totals
) {
    const Model model{{inputs}, {outputs}, paces};
    const Text text{ids, ids_start, ids_stop, keep_chances, window, window_seed, turn};
    const Noise noise{alias_table, n_words, n_negatives, negative_seed};
    const int lane = threadIdx.x;
    int* reaches = scratch + blockIdx.x * scratch_per_warp;
    int* words = reaches + words_origin;
    double loss = 0;
    double n_predictions = 0;

    while (true) {
        __syncwarp();  // every lane is done with the last piece's words
        // Lane 0 takes the next piece from the queue, and tells the others.
        const int ticket = lane ? 0 : (int)atomicAdd(totals + 2, 1.0);
        const int piece_number = __shfl_sync(EVERY_LANE, ticket, 0);
        if (piece_number >= n_pieces) break;
        const i64* piece = pieces + 4 * (i64)piece_number;
        const i64 first_window = piece[1];  // windows are numbered from the piece's token offset
        const Subsampled kept = lay_windows(text, piece, words, reaches);
        const float rate = first_rate + (last_rate - first_rate) * piece_number / n_pieces;
        // The first tile's negatives are drawn a window ahead, since fetching rows waits for them.
        int next_negative = noise.draw(first_window, lane % TARGETS);

        for (int i = 0; i < kept.n_centres; i++) {
            const int centre_word = words[i];
            const int start = max(kept.start, i - reaches[i]);
            const int context_size = min(kept.stop, i + reaches[i] + 1) - start - 1;
            const int first_tile_negative = next_negative;
            next_negative = noise.draw(first_window + i + 1, lane % TARGETS);
            // Context word j of this window. The comparison steps over the centre.
            auto context_word = [&](int j) {
                return j < context_size ? words[start + j + (start + j >= i)] : NO_WORD;
            };

            Predictors predictors;
            if (AVERAGE && context_size) {
                EACH_PART(part) {
                    float4 total = zero();
                    for (int j = 0; j < context_size; j += CONTEXT_BLOCK) {
                        EACH(n, CONTEXT_BLOCK) {
                            total = total + model.inputs.get(context_word(j + n), part);
                        }
                    }
                    predictors.mean[part] = (1.0f / context_size) * total;
                    predictors.change[part] = zero();
                }
            }

            const int n_predictors = AVERAGE ? min(context_size, 1) : context_size;
            for (int first = 0; first < n_predictors; first += PREDICTORS) {
                predictors.count = min(PREDICTORS, n_predictors - first);
                EACH(j, PREDICTORS) predictors.words[j] = context_word(first + j);
                for (int k = 0; k <= n_negatives; k += TARGETS) {
                    int target = k ? noise.draw(first_window + i, k + lane % TARGETS)
                                   : first_tile_negative;
                    if (k + lane == 0) {  // the first target of the first tile
                        target = centre_word;
                    } else if (target == centre_word) {
                        target = NO_WORD;  // as in word2vec, such a negative counts for nothing
                    }
                    loss += step_tile(model, predictors, target, k == 0, rate);
                }
            }

            if (AVERAGE) {  // each context word takes the mean's whole change
                for (int j = 0; j < context_size; j += CONTEXT_BLOCK) {
                    EACH(n, CONTEXT_BLOCK) {
                        const int word = context_word(j + n);
                        EACH_PART(part) {
                            const float4 change = model.pace(word) * predictors.change[part];
                            model.inputs.add(word, part, change);
                        }
                    }
                }
            }
            n_predictions += n_predictors;
            if (shrink > 0 || tie > 0) {
                const float time =
                    rate * __ldg(penalty_shares + centre_word) * model.pace(centre_word);
                penalise(model, centre_word, shrink, tie, time);
            }
        }
    }
    atomicAdd(totals, loss);
    if (lane == 0) atomicAdd(totals + 1, n_predictions);
}
