// What the ranks alone allow. The cards must go to the hole in a walk round the circle of ranks
// that visits each rank once for each of its cards, whatever the piles and the cell do. Positions
// with no such walk are lost, so dropping them loses no plan. They are lost by whatever path they
// were reached, so a failure that rests on them may be kept.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace fewmoves::hole {

using RankSet = std::uint32_t;
using RankCounts = std::array<int, 13>;

// RANK WALK. Edge r joins rank r and the next. Each visit uses two edge ends, less one at either
// end of the walk: with four fives, and neither end at a five, the edges 4-5 and 5-6 are crossed
// eight times between them. On an odd circle these equations fix how often each edge is crossed,
// given the last rank. A move is dropped if no last rank allows all the crossings made so far and
// this one. On an even circle they fix nothing, and no move is dropped.
class Walks {
 public:
  Walks(const RankCounts& cards, int first, int ranks, bool is_used) {
    const bool is_fixed = is_used && ranks % 2;
    for (auto& by_crossings : lasts_) by_crossings.fill(is_fixed ? 0 : 1);
    for (int last = 0; is_fixed && last < ranks; ++last) {
      RankCounts crossings{};
      bool is_possible = cards[last] > 0;
      for (int edge = 0; edge < ranks; ++edge) {
        for (int step = 1; step <= ranks; ++step) {
          const int rank = (edge + step) % ranks;
          const int ends = 2 * cards[rank] + (rank == first) - (rank == last);
          crossings[edge] += step % 2 ? ends : -ends;
        }
        is_possible &= crossings[edge] >= 0;
      }
      for (int edge = 0; is_possible && edge < ranks; ++edge) {
        for (int made = 0; made < crossings[edge] / 2; ++made) lasts_[edge][made] |= 1u << last;
      }
    }
  }

  // The last ranks of the walks that cross this edge more than `made` times.
  RankSet lasts(int edge, int made) const { return lasts_[edge][made]; }

 private:
  // An edge is crossed at most once for each card of its two ranks.
  std::array<std::array<RankSet, 12>, 13> lasts_;
};

// RANK REACH. A walk cannot pass a rank that has no card left, so the ranks must form one arc. With
// the fours and the nines gone, no walk visits both a six and a jack.
inline bool is_one_arc(RankSet present, int ranks) {
  const RankSet turned = present << 1 | present >> (ranks - 1);
  const RankSet starts = present & ~turned;
  return (starts & (starts - 1)) == 0;
}

}  // namespace fewmoves::hole
