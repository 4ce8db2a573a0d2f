#pragma once

#include <ferry/ffmpeg/no_cuda.hpp>
