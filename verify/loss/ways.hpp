// The parents that a member allows in format 8, where columns build by rank.
//
// A way is a permutation of the suits, and a set of ways has a bit for each of the 24. A position
// is allowed if, for each rank, one of its ways takes each card that lies on a parent to that
// parent. The operations are those of twins.hpp.
#pragma once

#include <algorithm>
#include <array>

#include "rules.hpp"

namespace loss {

constexpr std::uint32_t kAllWays = 0xFFFFFF;

class Ways {
 public:
  static constexpr int kRanksWithWays = 12;

  struct Allowed {
    Allowed() { ways.fill(kAllWays); }

    Cards on_parents = 0;
    std::array<std::uint32_t, kRanksWithWays> ways;

    Cards cards() const { return on_parents; }
    bool is_within(const Allowed& other) const {
      std::uint32_t beyond = 0;
      for (int rank = 0; rank < kRanksWithWays; ++rank) beyond |= ways[rank] & ~other.ways[rank];
      return !beyond;
    }
  };

  explicit Ways(const Board&) {}

  // A king has no parent, and no ways.
  bool read(Allowed& on, Cards low, Cards middle, const std::uint32_t* ways) const {
    on.on_parents = low;
    std::copy_n(ways, kRanksWithWays, on.ways.begin());
    return !middle && !(low >> 4 * kRanksWithWays);
  }

  Cards of(Cards cards) const { return whole_ranks(cards) << 4; }

  Cards maybe_free(const Allowed& on, Cards cards) const {
    for (int card : Each{cards & of(on.on_parents)}) {
      if (!(on.ways[card / 4 - 1] & ways_off(on, card))) cards &= ~only(card);
    }
    return cards;
  }
  Cards surely_free(const Allowed& on, Cards cards) const {
    for (int card : Each{cards & of(on.on_parents)}) {
      if (on.ways[card / 4 - 1] & ~ways_off(on, card)) cards &= ~only(card);
    }
    return cards;
  }

  Cards with_new_parents(const Allowed& on, Cards cards, Cards bases) const {
    cards &= whole_ranks(bases) >> 4;
    for (int card : Each{cards}) {
      const std::uint32_t allowed = on.on_parents & only(card) ? on.ways[card / 4] : 0;
      if (!(ways_after_landing(on, card, bases) & ~allowed)) cards &= ~only(card);
    }
    return cards;
  }

  void uncover(Allowed& on, int card) const {
    if (card >= 4) on.ways[card / 4 - 1] &= ways_off(on, card);
  }
  void detach(Allowed& on, int card) const {
    if (!(on.on_parents & only(card))) return;
    on.ways[card / 4] = ways_without(on, card);
    on.on_parents &= ~only(card);
  }
  void land(Allowed& on, int card, Cards bases) const {
    on.ways[card / 4] = ways_after_landing(on, card, bases);
    on.on_parents |= only(card);
  }

 private:
  // Each is indexed first by a set of suits.
  struct Tables {
    std::uint32_t into[16][4] = {};     // The ways that take a given suit into the set.
    std::uint32_t missing[16][4] = {};  // The ways that take none of the set to a given suit.
    // The ways that agree on the set with one of some ways, which are given as a byte of their 24.
    std::uint32_t agreeing[16][3][256] = {};

    Tables() {
      std::vector<std::array<int, 4>> ways{{0, 1, 2, 3}};
      for (auto way = ways[0]; std::next_permutation(way.begin(), way.end());) ways.push_back(way);
      for (int set = 0; set < 16; ++set) {
        for (int way = 0; way < 24; ++way) add(set, way, ways);
      }
    }

    void add(int set, int way, const std::vector<std::array<int, 4>>& ways) {
      for (int suit = 0; suit < 4; ++suit) {
        if (set >> ways[way][suit] & 1) into[set][suit] |= 1 << way;
        if (!(set >> suit & 1)) missing[set][ways[way][suit]] |= 1 << way;
      }
      for (int other = 0; other < 24; ++other) {
        const auto differs = [&](int suit) {
          return (set >> suit & 1) && ways[way][suit] != ways[other][suit];
        };
        if (differs(0) || differs(1) || differs(2) || differs(3)) continue;
        for (int byte = 0; byte < 256; ++byte) {
          if (byte >> other % 8 & 1) agreeing[set][other / 8][byte] |= 1 << way;
        }
      }
    }
  };

  static const Tables& tables() {
    static const Tables kTables;
    return kTables;
  }

  static int suits(Cards cards, int rank) { return static_cast<int>(cards >> 4 * rank & 15); }
  static Cards whole_ranks(Cards cards) {
    return ((cards | cards >> 1 | cards >> 2 | cards >> 3) & kClubs) * 15;
  }

  // The ways of the rank below in which no child lies on the card.
  std::uint32_t ways_off(const Allowed& on, int card) const {
    return tables_.missing[suits(on.on_parents, card / 4 - 1)][card % 4];
  }
  // The ways that agree with an allowed one on the other cards of its rank that lie on parents.
  std::uint32_t ways_without(const Allowed& on, int card) const {
    const auto& table = tables_.agreeing[suits(on.on_parents & ~only(card), card / 4)];
    const std::uint32_t ways = on.ways[card / 4];
    return table[0][ways & 255] | table[1][ways >> 8 & 255] | table[2][ways >> 16];
  }
  // If the card lands on a free parent, then no other card lies there. So some way that agrees with
  // the position's on those others takes the card to it.
  std::uint32_t ways_after_landing(const Allowed& on, int card, Cards bases) const {
    return ways_without(on, card) & tables_.into[suits(bases, card / 4 + 1)][card % 4];
  }

  const Tables& tables_ = tables();
};

}  // namespace loss
