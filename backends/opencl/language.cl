// The kernel language in OpenCL C 1.2. It comes before every kernel; api/ferry/kernel/ says what each name means.

#pragma OPENCL FP_CONTRACT OFF

// A GPU needs everything in registers. A CPU's driver compiles several times faster when it is left to choose.
#if FERRY_ON_GPU
#define FERRY_FUNCTION static inline __attribute__((always_inline))
#define FERRY_UNROLL _Pragma("unroll")
#else
#define FERRY_FUNCTION static inline
#define FERRY_UNROLL
#endif
#define FERRY_KERNEL FERRY_FUNCTION
#define FERRY_TABLE __constant
#define FERRY_GLOBAL __global
#define FERRY_SHARED __local
#define FERRY_KEEP_LOOP _Pragma("unroll 1")
#define FERRY_VECTORISE FERRY_UNROLL
#define FERRY_DETAIL_INDEPENDENT FERRY_UNROLL
#define FERRY_OVERLOAD FERRY_FUNCTION __attribute__((overloadable))

typedef struct {
  int x, y, z;
} Item;

typedef struct {
  __local uint4* chunks;
} GroupMemory;

#define groupBarrier() ferry_waitForGroup(CLK_LOCAL_MEM_FENCE)
#define groupIndex() ((uint)get_group_id(0))
#define indexInGroup() ((uint)get_local_id(0))

// See turns.kernel.h. The call knows its item by `ferry_turn`, and the last one gives the value.
#if ferry_runsAlone
#define ferry_waitForGroup(fences) ((void)0)
#define ferry_forOwnItems(group, call)                                                         \
  ({                                                                                           \
    for (int ferry_turn = (group).width * (group).height - 1; ferry_turn > 0; --ferry_turn) { \
      call;                                                                                    \
    }                                                                                          \
    call;                                                                                      \
  })
#else
#define ferry_waitForGroup barrier
#define ferry_forOwnItems(group, call) (call)
#endif
enum { ferry_turn };

typedef struct {
  int xBytes, y;
  int bytes;
  int texelBytes, channelBytes;
  int face;
} TexelRun;

#define FERRY_PLANE(T) Plane_##T
#define FERRY_CONST_PLANE(T) ConstPlane_##T
#define FERRY_DECLARE_PLANE(Name, T) \
  typedef struct {                   \
    __global T* data;                \
    long pitch;                      \
    int width, height;               \
  } Name;
#define FERRY_DECLARE_PLANES(T)     \
  FERRY_DECLARE_PLANE(Plane_##T, T) \
  FERRY_DECLARE_PLANE(ConstPlane_##T, const T)
#define FERRY_DECLARE_VECTORS(T)                                     \
  FERRY_DECLARE_PLANES(T)                                            \
  FERRY_DECLARE_PLANES(T##2)                                         \
  FERRY_DECLARE_PLANES(T##4)                                         \
  FERRY_FUNCTION T##2 make_##T##2(T x, T y) { return (T##2)(x, y); } \
  FERRY_FUNCTION T##4 make_##T##4(T x, T y, T z, T w) { return (T##4)(x, y, z, w); }

FERRY_DECLARE_VECTORS(uchar)
FERRY_DECLARE_VECTORS(short)
FERRY_DECLARE_VECTORS(ushort)
FERRY_DECLARE_VECTORS(int)
FERRY_DECLARE_VECTORS(uint)
FERRY_DECLARE_VECTORS(float)
FERRY_DECLARE_PLANES(char)
FERRY_DECLARE_PLANES(long)
FERRY_DECLARE_PLANES(ulong)
typedef Plane_uchar Plane;
typedef ConstPlane_uchar ConstPlane;

#ifdef cl_nv_pragma_unroll
// NVIDIA's compiler has one instruction for each of these, but does not find it.
FERRY_FUNCTION float saturate(float value) {
  asm("cvt.sat.f32.f32 %0, %0;" : "+f"(value));
  return value;
}

FERRY_FUNCTION uint pickBytes(uint low, uint high, uint selector) {
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(selector));
  return low;
}

#undef prefetch
#define prefetch ferry_prefetch
FERRY_FUNCTION void prefetch(const __global void* address, int count) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

FERRY_FUNCTION uint ferry_peers(void) {
  uint peers;
  asm volatile("activemask.b32 %0;" : "=r"(peers));
  return peers;
}

FERRY_FUNCTION uint ferry_laneAt(int step) {
  uint lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane + (uint)step;
}

FERRY_FUNCTION bool ferry_hasPeer(uint peers, int step) {
  const uint lane = ferry_laneAt(step);
  return (uint)get_local_id(0) + (uint)step < (uint)get_local_size(0) && lane < 32U && (peers >> lane & 1U) != 0U;
}

FERRY_FUNCTION uint ferry_fromPeer(uint peers, int step, uint own) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(own) : "r"(ferry_laneAt(step)), "r"(peers));
  return own;
}

FERRY_FUNCTION __global const uchar* ferry_advance(__global const uchar* address, int count, int bytes) {
  asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(address) : "r"(count), "r"(bytes));
  return address;
}

FERRY_FUNCTION float ferry_reciprocal(float value) {
  float guess;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(value));
  return fma(guess, fma(-value, guess, 1.0f), guess);
}

FERRY_FUNCTION bool ferry_hasFastSubnormals(void) { return true; }

FERRY_FUNCTION float ferry_log2(float value) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

FERRY_FUNCTION float ferry_exp2(float value) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

FERRY_FUNCTION uint ferry_weighPair(uint weights, uint bytes, bool high) {
  if (high) {
    asm("dp2a.hi.u32.u32 %0, %0, %1, 0;" : "+r"(weights) : "r"(bytes));
  } else {
    asm("dp2a.lo.u32.u32 %0, %0, %1, 0;" : "+r"(weights) : "r"(bytes));
  }
  return weights;
}
#else
FERRY_FUNCTION uint ferry_weighPair(uint weights, uint bytes, bool high) {
  const uint pair = high ? bytes >> 16 : bytes;
  return (weights & 0xFFFFU) * (pair & 0xFFU) + (weights >> 16) * (pair >> 8 & 0xFFU);
}

FERRY_FUNCTION float ferry_log2(float value) { return log2(value); }
FERRY_FUNCTION float ferry_exp2(float value) { return exp2(value); }

FERRY_FUNCTION __global const uchar* ferry_advance(__global const uchar* address, int count, int bytes) {
  return address + (long)count * bytes;
}

FERRY_FUNCTION float ferry_reciprocal(float value) { return 1.0f / value; }
FERRY_FUNCTION bool ferry_hasFastSubnormals(void) { return false; }
FERRY_FUNCTION uint ferry_peers(void) { return 0U; }
FERRY_FUNCTION bool ferry_hasPeer(uint peers, int step) { return false; }
FERRY_FUNCTION uint ferry_fromPeer(uint peers, int step, uint own) { return own; }

FERRY_FUNCTION float saturate(float value) { return as_float(min(max(as_int(value), 0), 0x3F800000)); }

FERRY_FUNCTION uint pickBytes(uint low, uint high, uint selector) {
  const ulong4 shifts = convert_ulong4((uint4)(selector) >> (uint4)(0, 4, 8, 12) & 7U) * 8UL;
  return as_uint(convert_uchar4((ulong4)(upsample(high, low)) >> shifts));
}
#endif

FERRY_FUNCTION uint funnelShift(uint low, uint high, int bits) { return (uint)(upsample(high, low) >> bits); }

FERRY_FUNCTION __global const uchar* ferry_wordAt(__global const uchar* address) {
  return (__global const uchar*)((ulong)address & ~3UL);
}

FERRY_FUNCTION void ferry_replaceBits(__global uint* word, uint mask, uint bits) {
  atomic_and(word, ~mask);
  atomic_or(word, bits);
}

FERRY_FUNCTION void ferry_setGroupBits(__local uint* word, uint bits) { atomic_or(word, bits); }

FERRY_FUNCTION float halfToFloat(ushort bits) { return vload_half(0, (const __private half*)&bits); }

FERRY_FUNCTION ushort floatToHalf(float value) {
  ushort bits;
  vstore_half_rte(value, 0, (__private half*)&bits);
  return bits;
}

// OpenCL's own mix and dot may fuse or reorder.
#undef mix
#undef dot
#define mix ferry_mix
#define dot ferry_dot
FERRY_OVERLOAD float mix(float a, float b, float weight) { return a + (b - a) * weight; }
FERRY_OVERLOAD float2 mix(float2 a, float2 b, float weight) { return a + (b - a) * weight; }
FERRY_OVERLOAD float4 mix(float4 a, float4 b, float weight) { return a + (b - a) * weight; }
FERRY_OVERLOAD float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }
FERRY_OVERLOAD float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
