// As much of CUDA as our kernels use, so that g++ can run them where there is no GPU.
// The 32 lanes of a warp are coroutines that take turns between barriers, and warps run one after
// another. That checks arithmetic and barriers, but not races between warps.

#undef _FORTIFY_SOURCE  // it forbids jumps between stacks
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <utility>

#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __expf expf
#define __logf logf
#define __popc __builtin_popcount
using std::max, std::min;

struct float4 { float x, y, z, w; };
static struct { unsigned x; } threadIdx, blockIdx;

static float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }
static float __fdividef(float a, float b) { return a / b; }
static unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
template <class T> T __ldg(const T* at) { return *at; }
template <class T> T __ldcg(const T* at) { return *at; }
template <class T> T atomicAdd(T* at, T change) { return std::exchange(*at, *at + change); }

static ucontext_t host, starts[32];
static jmp_buf places[32];  // swapcontext would cost a system call for each turn
static bool started[32];

static void resume(unsigned lane) {
    threadIdx.x = lane;
    if (std::exchange(started[lane], true)) _longjmp(places[lane], 1);
    setcontext(&starts[lane]);
}

static void __syncwarp() {
    if (!_setjmp(places[threadIdx.x])) resume((threadIdx.x + 1) % 32);
}

// Every lane's value. Two boards alternate, since a lane may write again before the last has read.
static const int* gathered(int value) {
    static int boards[2][32], turns[32];
    int* board = boards[turns[threadIdx.x] ^= 1];
    board[threadIdx.x] = value;
    __syncwarp();
    return board;
}

static int __shfl_sync(unsigned, int value, int lane) { return gathered(value)[lane]; }

static unsigned __ballot_sync(unsigned, bool vote) {
    const int* votes = gathered(vote);
    unsigned bits = 0;
    for (int lane = 0; lane < 32; lane++) bits |= (unsigned)votes[lane] << lane;
    return bits;
}

// Arguments come as the driver takes them: an array of pointers to their values.
template <class... Types, size_t... numbers>
void call(void (*kernel)(Types...), void** arguments, std::index_sequence<numbers...>) {
    kernel(*(Types*)arguments[numbers]...);
}

template <class... Types>
static void run(void (*kernel)(Types...), unsigned blocks, void** arguments) {
    static char stacks[32][1 << 17];
    static auto chosen = kernel;
    static void** given;
    given = arguments;
    void (*work)() = [] {
        call(chosen, given, std::index_sequence_for<Types...>{});
        if (threadIdx.x < 31) resume(threadIdx.x + 1);
    };
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        for (int lane = 0; lane < 32; lane++) {
            getcontext(&starts[lane]);
            starts[lane].uc_stack.ss_sp = stacks[lane];
            starts[lane].uc_stack.ss_size = sizeof stacks[lane];
            starts[lane].uc_link = &host;
            makecontext(&starts[lane], work, 0);
            started[lane] = lane == 0;
        }
        threadIdx.x = 0;
        swapcontext(&host, &starts[0]);
    }
}
