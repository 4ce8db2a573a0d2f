#include "support/flow.hpp"

namespace ferry::test {

void forEachEngine(const std::function<void(FlowEngine)>& test) {
  {
    INFO("the portable engine");
    test(FlowEngine::Portable);
  }
  if (!flowCapabilities(FlowEngine::Hardware).ok()) {
    skip("it ran with the portable engine alone, since there is no hardware flow engine");
    return;
  }
  INFO("the hardware engine");
  test(FlowEngine::Hardware);
}

UniqueFrame frameOf(const Bytes& gray, const FlowSpec& spec, FrameStorage storage) {
  const FrameSpec frameSpec{spec.format, spec.width, spec.height};
  Bytes packed;
  for (const std::uint8_t level : gray) {
    packed.insert(packed.end(), spec.format == PixelFormat::RGBA ? 4 : 1, level);
  }
  packed.resize(frameSpec.packedBytes(), 128);
  UniqueFrame frame = take(uniqueFrame(frameSpec, "picture", storage));
  REQUIRE_OK(memcpyBlocking(frame, take(ConstFrame::wrap(frameSpec, packed))));
  return frame;
}

}  // namespace ferry::test
