// The count of lattice.hpp where no two axes fit in one word. Its vectors are less full, so it is
// the slower of the two.
#pragma once

#include <utility>

#include "freecell/cards.hpp"
#include "search/shuffle.hpp"

namespace fewmoves::freecell {

// The axes are the rows and the columns of an array, the lanes of a vector and the bits of a lane.
class WideLattice {
 public:
  static int count_levels(const CardSets& blocks, const Cards (&axes)[4], int most) {
    const int rows = count(axes[0]) + 1, columns = count(axes[1]) + 1;
    Grid all_pay, reached;
    mark_nodes_where_all_pay(blocks, axes, all_pay);
    int level = 0;
    for (; level < most; ++level) {
      // A neighbour beyond the lattice's edge counts as reaching every level.
      Plane old_row[kSide];
      for (int j = 0; j < columns; ++j) old_row[j] = ~Plane{};
      for (int i = 0; i < rows; ++i) {
        Plane old_left = ~Plane{}, new_left = {};
        for (int j = 0; j < columns; ++j) {
          Plane nodes = all_pay[i][j];
          if (level) {
            const Plane old = reached[i][j];
            Plane old_lanes = ~Plane{};
            shift_in<1>(old_lanes, old);
            nodes &= (old << 1 | 1) & old_lanes & old_left & old_row[j];
            old_left = old_row[j] = old;
          }
          spread_upward(nodes);
          reached[i][j] = new_left |= i ? nodes | reached[i - 1][j] : nodes;
        }
      }
      if (!has(reached[rows - 1][columns - 1][count(axes[2])], count(axes[3]))) break;
    }
    return level;
  }

 private:
  static constexpr int kSide = 14;
  typedef std::uint16_t Plane __attribute__((vector_size(32)));
  using Grid = Plane[kSide][kSide];

  // Where a card is the top of its suit and blocks nothing, the nodes form a box.
  static void mark_nodes_where_all_pay(const CardSets& blocks, const Cards (&axes)[4],
                                       Grid& all_pay) {
    const Plane lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (int i = 0; i <= count(axes[0]); ++i) {
      for (int j = 0; j <= count(axes[1]); ++j) all_pay[i][j] = ~Plane{};
    }
    all_pay[0][0][0] = 0xFFFE;  // The empty node has nothing to pay for.
    for (int axis = 0; axis < 4; ++axis) {
      std::uint16_t index = 0;
      for (int card : Each{axes[axis]}) {
        ++index;
        std::uint16_t first[4] = {}, last[4];
        for (int other = 0; other < 4; ++other) last[other] = count(axes[other] & ~blocks[card]);
        first[axis] = last[axis] = index;
        const auto bits = static_cast<std::uint16_t>((2 << last[3]) - (1 << first[3]));
        const Plane box = Plane((lanes >= first[2]) & (lanes <= last[2])) & bits;
        for (int i = first[0]; i <= last[0]; ++i) {
          for (int j = first[1]; j <= last[1]; ++j) all_pay[i][j] &= ~box;
        }
      }
    }
  }

  // Fills all but the first kLanes lanes of `plane` with the first lanes of `source`.
  template <int kLanes>
  static void shift_in(Plane& plane, const Plane& source) {
    [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
      plane =
          FEWMOVES_SHUFFLE(Plane, plane, source, (kLane < kLanes ? kLane : 16 + kLane - kLanes)...);
    }(std::make_integer_sequence<int, 16>{});
  }

  template <int kLanes = 1>
  static void spread_upward(Plane& nodes) {
    if constexpr (kLanes == 16) {
      nodes |= -nodes;
    } else {
      Plane below = {};
      shift_in<kLanes>(below, nodes);
      nodes |= below;
      spread_upward<2 * kLanes>(nodes);
    }
  }
};

}  // namespace fewmoves::freecell
