// A whole application on Ferry: it darkens the corners of a test card, and writes that to standard output as a PAM
// image.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "vignette.hpp"

namespace {

constexpr std::size_t kWidth = 320;
constexpr std::size_t kHeight = 180;

ferry::Status render(std::vector<std::uint32_t>& pixels) {
  FERRY_TRY_ASSIGN(const auto stream, ferry::UniqueStream::create());
  FERRY_TRY_ASSIGN(auto card, ferry::Surface::allocate(kWidth, kHeight, ferry::TexelFormat::RGBA8, "card"));
  FERRY_TRY_ASSIGN(const auto result, ferry::uniqueBuffer2D(kWidth * 4, kHeight, "result"));
  FERRY_TRY(ferry::fillAsync(card, 0xFFF0B040U, stream));
  FERRY_TRY(ferry::fillAsync(card.view({0, kHeight / 2, kWidth, kHeight / 2}), 0xFF30C070U, stream));
  FERRY_TRY(vignette(result.borrow(), card, stream));
  return ferry::memcpyBlocking(pixels, result, stream);
}

}  // namespace

int main() {
  std::vector<std::uint32_t> pixels(kWidth * kHeight);
  if (const ferry::Status status = render(pixels); !status.ok()) {
    std::cerr << "vignette: " << status.toString() << '\n';
    return EXIT_FAILURE;
  }
  std::cout << "P7\nWIDTH " << kWidth << "\nHEIGHT " << kHeight
            << "\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
  std::cout.write(reinterpret_cast<const char*>(pixels.data()), kWidth * kHeight * 4);
  return std::cout.flush() ? EXIT_SUCCESS : EXIT_FAILURE;
}
