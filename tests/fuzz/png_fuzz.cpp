#include "fuzz/stored_input.hpp"
#include "io/png.hpp"

void ferry::fuzz::tryInput(std::string_view input) {
  const StoredInput stored(input);
  tools::InputFile file = tools::InputFile::open(stored.path()).releaseValue();
  if (const PotentialValue<tools::Png> png = tools::readPng(file); png.ok()) {
    require(png.value().pixels.size() == png.value().spec.packedBytes(), "the pixels are those of the spec");
  }
}
