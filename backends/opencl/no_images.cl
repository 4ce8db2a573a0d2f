// In place of images.cl, for a device without images. No surface exists there, but kernels that may take one build.

#define SurfaceIn __global const uchar*
#define SurfaceOut __global uchar*
#define CubemapIn SurfaceIn
#define CubemapOut SurfaceOut
#define surfaceWidth(surface) 0
#define surfaceHeight(surface) 0
#define cubemapLength(cubemap) 0

FERRY_FUNCTION float4 readTexel(SurfaceIn surface, int x, int y) { return 0.0f; }
FERRY_FUNCTION float4 readFace(CubemapIn cubemap, int face, int x, int y) { return 0.0f; }
FERRY_FUNCTION float4 filterTexels(SurfaceIn surface, float x, float y) { return 0.0f; }
FERRY_FUNCTION uint4 readBits(SurfaceIn surface, TexelRun run) { return 0U; }
FERRY_FUNCTION void writeTexel(SurfaceOut surface, int x, int y, float4 value) {}
FERRY_FUNCTION void writeFace(CubemapOut cubemap, int face, int x, int y, float4 value) {}
FERRY_FUNCTION void writeBits(SurfaceOut surface, TexelRun run, uint4 bits) {}
