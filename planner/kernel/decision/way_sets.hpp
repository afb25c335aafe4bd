// Sets of ways. A way matches the four cards of a rank with the four of the rank above, so it is a
// permutation of the suits. A set has a bit for each of the 24, in lexicographic order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace fewmoves::decision {

using WaySet = std::uint32_t;
using Suits = unsigned;  // A bit for each.

constexpr WaySet kAllWays = (1 << 24) - 1;

class WayTables {
 public:
  WayTables() {
    std::array<std::array<int, 4>, 24> ways;
    std::array<int, 4> next = {0, 1, 2, 3};
    for (auto& way : ways) {
      way = next;
      std::next_permutation(next.begin(), next.end());
    }
    for (Suits suits = 0; suits < 16; ++suits) {
      for (int way = 0; way < 24; ++way) {
        for (int suit = 0; suit < 4; ++suit) {
          if (suits >> ways[way][suit] & 1) sending_[suits][suit] |= 1 << way;
          if (suits >> suit & 1) covering_[suits][ways[way][suit]] |= 1 << way;
        }
      }
    }
    for (Suits suits = 0; suits < 16; ++suits) {
      for (int way = 0; way < 24; ++way) {
        WaySet alike = kAllWays;
        for (int suit = 0; suit < 4; ++suit) {
          if (suits >> suit & 1) alike &= sending(suit, 1 << ways[way][suit]);
        }
        auto& table = widened_[suits][way / 8];
        for (int bit = 1 << way % 8, rest = 0; rest < bit; ++rest) {
          table[bit | rest] = table[rest] | alike;
        }
      }
    }
  }

  // The ways that match this suit with one of the `parents`.
  WaySet sending(int suit, Suits parents) const { return sending_[parents][suit]; }
  // The ways that match one of the `children` with this suit.
  WaySet covering(int suit, Suits children) const { return covering_[children][suit]; }
  // The ways that agree with one of these on the suits that are kept.
  WaySet widened(WaySet ways, Suits kept) const {
    const auto& table = widened_[kept];
    return table[0][ways & 255] | table[1][ways >> 8 & 255] | table[2][ways >> 16];
  }

 private:
  WaySet sending_[16][4] = {};
  WaySet covering_[16][4] = {};
  WaySet widened_[16][3][256] = {};  // By each byte of the set.
};

inline const WayTables kWays;

}  // namespace fewmoves::decision
