#pragma once

#include <memory>
#include <optional>

#include "arguments.hpp"
#include "libraries.hpp"

namespace ferry::python {

/// A stream of Ferry's own, or a handle to another library's. It may be dropped on any thread, without the GIL.
struct StreamState {
  StreamState(Stream stream, int deviceIndex) : handle(stream), device(deviceIndex) {}
  StreamState(const StreamState&) = delete;
  StreamState& operator=(const StreamState&) = delete;
  ~StreamState();

  UniqueStream handle;
  int device;
  /// Only for another library's.
  std::optional<StreamNumber> number;
  Owner keeper;
};

using SharedStream = std::shared_ptr<StreamState>;

/// The base of ferry.Stream.
struct StreamObject {
  SharedStream state;
};

SharedStream createStream(const StreamOptions& options);

/// Where a call works unless it is told: on CUDA the library's current stream, and elsewhere one for each device.
SharedStream currentStream(int device, Library library = Library::Other);

/// All that Python has made or been given, and that are still in use.
std::vector<SharedStream> streamsOf(int device);

/// A ferry.Stream, or a stream of PyTorch's or CuPy's.
void read(const Argument& argument, SharedStream& target);

/// What to tell a producer of DLPack.
DLPackStream dlpackNumberOf(const StreamState& stream);

/// These let other threads run, and raise KeyboardInterrupt on Ctrl-C.
void waitFor(const Event& event);
void waitFor(Stream stream);

}  // namespace ferry::python
