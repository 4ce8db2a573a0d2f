// Precompiled to shorten the build. No source relies on it.
#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <random>
#include <thread>

#include <ferry/ferry.hpp>
