#pragma once

#include <utility>
#include <vector>

#include "picture.hpp"

namespace ferry::python {

/// While it lives, this thread's calls go to one stream and are not ordered, and their memory is listed.
struct RecordingScope {
  explicit RecordingScope(SharedStream recordedStream);
  RecordingScope(const RecordingScope&) = delete;
  RecordingScope& operator=(const RecordingScope&) = delete;
  ~RecordingScope();

  SharedStream stream;
  std::vector<SharedMemory> memories;
  RecordingScope* outer;
};

/// It needs no GIL.
bool isRecording();
[[noreturn]] void refuseToRecord(std::string_view reason);

/// Whether an operation needs a picture in the format that it is named as, or takes any with the same colours.
enum class Format : bool { AsNamed, AnyAlike };

/// One call from Python: it picks the stream, turns arrays into handles, and orders the work against all else that uses
/// their memory.
///
/// Each memory remembers the stream that used it last, and another stream waits for that one first. Memory that other
/// code can reach is also ordered, both ways, against that code: on a GPU against its current stream, and in host
/// memory by a wait at the end of the call, unless the caller named a stream.
class Call {
 public:
  /// Without a stream it takes the current one, on the device of the first memory that it is given.
  explicit Call(SharedStream stream = nullptr) : stream_(std::move(stream)), isStreamNamed_(stream_ != nullptr) {}
  explicit Call(const Arguments& arguments) : Call(arguments["stream"].valueOr(SharedStream())) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  Stream stream();
  /// In place of the first memory's.
  void useDevice(Device device);
  void use(const SharedMemory& memory);

  Array allocate(DataType type, const Extents& shape);
  Picture allocate(const FrameSpec& spec);
  static Array allocateOnHost(DataType type, const Extents& shape);

  /// Between any two arrays of one shape and element size.
  void copy(const Array& dst, const Array& src);

  // These three give the memory itself where its layout allows, and else a stand-in that is copied from or to it.

  Frame frameOf(const Picture& picture, Access access, Format format = Format::AnyAlike);
  Buffer2D rowsOnDevice(const Array& plane, Access access);
  template <typename T>
  Buffer<T> packedOnDevice(const Array& array, Access access) {
    const bool fits = array.memory->onDevice && array.isPacked();
    return usable(array, access, fits, Place::Device).deviceBytes().createSubBuffer(0, array.packedBytes()).as<T>();
  }

  /// Nothing for None.
  std::optional<ConstFrame> maskIn(const Argument& argument);

  /// Calls `Status work(Stream)` without the GIL.
  template <typename Work>
  void queue(const Work& work) {
    check(withoutGil([&, on = stream()] { return work(on); }));
  }
  void finish();
  template <typename Work>
  void run(const Work& work) {
    queue(work);
    finish();
  }

 private:
  enum class Place : bool { Host, Device };

  Array usable(const Array& array, Access access, bool fits, Place standInPlace);
  void copyAcrossTheBus(const Array& dst, const Array& src);

  SharedStream stream_;
  bool isStreamNamed_;
  bool usesSharedHostMemory_ = false;
  std::vector<SharedMemory> memories_;
  /// The current streams of PyTorch and CuPy, if it uses memory that they can reach.
  std::array<SharedStream, 2> neighbours_;
  /// Each destination with its stand-in.
  std::vector<std::pair<Array, Array>> copiesBack_;
};

}  // namespace ferry::python
