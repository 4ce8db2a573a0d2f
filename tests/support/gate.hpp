#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <thread>

#include "support/test.hpp"

namespace ferry::test {

/// Holds a stream until it is opened, so that a test sees what happens while work is still pending.
/// If a call that should not wait does wait, the gate gives way after some seconds and `isHolding` turns false.
class Gate {
 public:
  explicit Gate(Stream stream) {
    REQUIRE_OK(stream.addCallback([opened = opened_.get_future().share(), holding = holding_] {
      opened.wait_for(std::chrono::seconds(20));
      *holding = false;
    }));
  }

  bool isHolding() const { return *holding_; }
  /// Destroying the gate opens it too.
  void open() { opened_ = {}; }

 private:
  std::promise<void> opened_;
  std::shared_ptr<std::atomic<bool>> holding_ = std::make_shared<std::atomic<bool>>(true);
};

/// Holds a stream for a while, for tests of calls that must wait.
inline void delay(Stream stream, std::chrono::milliseconds time = std::chrono::milliseconds(40)) {
  REQUIRE_OK(stream.addCallback([time] { std::this_thread::sleep_for(time); }));
}

}  // namespace ferry::test
