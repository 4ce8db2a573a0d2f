#pragma once

// Kernels never run on the host, so the functions on images stay declarations. The device's compiler gets them from
// the backend's images.cl.
