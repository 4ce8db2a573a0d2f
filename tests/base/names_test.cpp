#include <ferry/version.hpp>

#include "support/test.hpp"

// Outside Ferry's namespace, as an application is.
namespace application {
namespace {

// Ferry has private templates and functions of these names that would match better.
int bytesOf(const ferry::ConstFrame& /*frame*/) { return 1; }
int bytesOf(ferry::Buffer<const int> /*buffer*/) { return 2; }
int bytesOf(const ferry::ConstBuffer2D& /*rows*/) { return 3; }
int bytesOf(ferry::Stream /*stream*/) { return 4; }

struct AnySurface {
  AnySurface(const ferry::Surface& /*surface*/) {}
};
int toOperand(AnySurface /*surface*/) { return 5; }

TEST_CASE("an application's calls with Ferry's types find its own functions") {
  const ferry::UniqueStream stream;
  CHECK(bytesOf(ferry::UniqueFrame{}) == 1);
  CHECK(bytesOf(ferry::Buffer<int>{}) == 2);
  CHECK(bytesOf(ferry::Buffer2D{}) == 3);
  CHECK(bytesOf(stream) == 4);
  CHECK(toOperand(ferry::Surface{}) == 5);
}

TEST_CASE("the version's forms agree") {
  CHECK(std::to_string(FERRY_VERSION / 10000) + '.' + std::to_string(FERRY_VERSION / 100 % 100) + '.' +
            std::to_string(FERRY_VERSION % 100) ==
        FERRY_VERSION_STRING);
}

}  // namespace
}  // namespace application
