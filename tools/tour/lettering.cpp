#include "tour/lettering.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace tools {
namespace {

struct Glyph {
  char character;
  /// Seven rows of five dots, each followed by a space.
  std::string_view rows;
};

// clang-format off
constexpr auto kGlyphs = std::to_array<Glyph>({
    {'A', ".###. #...# #...# ##### #...# #...# #...#"},
    {'B', "####. #...# #...# ####. #...# #...# ####."},
    {'C', ".###. #...# #.... #.... #.... #...# .###."},
    {'D', "####. #...# #...# #...# #...# #...# ####."},
    {'E', "##### #.... #.... ####. #.... #.... #####"},
    {'F', "##### #.... #.... ####. #.... #.... #...."},
    {'G', ".###. #...# #.... #..## #...# #...# .###."},
    {'H', "#...# #...# #...# ##### #...# #...# #...#"},
    {'I', ".###. ..#.. ..#.. ..#.. ..#.. ..#.. .###."},
    {'J', "....# ....# ....# ....# ....# #...# .###."},
    {'K', "#...# #..#. #.#.. ##... #.#.. #..#. #...#"},
    {'L', "#.... #.... #.... #.... #.... #.... #####"},
    {'M', "#...# ##.## #.#.# #.#.# #...# #...# #...#"},
    {'N', "#...# ##..# ##..# #.#.# #..## #..## #...#"},
    {'O', ".###. #...# #...# #...# #...# #...# .###."},
    {'P', "####. #...# #...# ####. #.... #.... #...."},
    {'Q', ".###. #...# #...# #...# #.#.# #..#. .##.#"},
    {'R', "####. #...# #...# ####. #.#.. #..#. #...#"},
    {'S', ".#### #.... #.... .###. ....# ....# ####."},
    {'T', "##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#.."},
    {'U', "#...# #...# #...# #...# #...# #...# .###."},
    {'V', "#...# #...# #...# #...# .#.#. .#.#. ..#.."},
    {'W', "#...# #...# #...# #.#.# #.#.# ##.## #...#"},
    {'X', "#...# #...# .#.#. ..#.. .#.#. #...# #...#"},
    {'Y', "#...# #...# .#.#. ..#.. ..#.. ..#.. ..#.."},
    {'Z', "##### ....# ...#. ..#.. .#... #.... #####"},
    {'0', ".###. #...# #..## #.#.# ##..# #...# .###."},
    {'1', "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###."},
    {'2', ".###. #...# ....# ..##. .#... #.... #####"},
    {'3', "####. ....# ....# .###. ....# ....# ####."},
    {'4', "...#. ..##. .#.#. #..#. ##### ...#. ...#."},
    {'5', "##### #.... ####. ....# ....# #...# .###."},
    {'6', ".###. #.... #.... ####. #...# #...# .###."},
    {'7', "##### ....# ...#. ..#.. ..#.. ..#.. ..#.."},
    {'8', ".###. #...# #...# .###. #...# #...# .###."},
    {'9', ".###. #...# #...# .#### ....# ....# .###."},
    {'.', "..... ..... ..... ..... ..... .##.. .##.."},
    {',', "..... ..... ..... ..... .##.. ..#.. .#..."},
});
// clang-format on

}  // namespace

void letter(std::vector<ferry::StyledBox>& dots, std::string_view text, ferry::PointF corner, ferry::Rgba colour) {
  constexpr std::size_t kRowCharacters = 6;
  constexpr float kDotPixels = kLetterAdvancePixels / kRowCharacters;
  for (const char character : text) {
    const auto capital = static_cast<char>(std::toupper(static_cast<unsigned char>(character)));
    const auto* const glyph = std::ranges::find(kGlyphs, capital, &Glyph::character);
    for (std::size_t at = 0; glyph != kGlyphs.end() && at < glyph->rows.size(); ++at) {
      const std::size_t column = at % kRowCharacters;
      const std::size_t row = at / kRowCharacters;
      if (glyph->rows[at] == '#') {
        dots.push_back({{corner.x + kDotPixels * static_cast<float>(column),
                         corner.y + kDotPixels * static_cast<float>(row), kDotPixels, kDotPixels},
                        {colour}});
      }
    }
    corner.x += kLetterAdvancePixels;
  }
}

}  // namespace tools
