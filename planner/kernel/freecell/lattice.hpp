// The lattice bound: the fewest detours if there were a cell for every card.
//
// Cards that make no detour go home from where they lie, so they cannot block each other in a
// cycle. Every plan therefore pays for each doomed card, and for enough doubtful cards to break
// all cycles. A move changes what one card blocks, so it changes the bound by at most one.
//
// This file counts the cards that break all cycles, in vector instructions. A node of the lattice
// takes the lowest few doubtful cards of each suit, and its value is the count for those alone.
// One of the node's four top cards goes home last, and pays unless it blocks nothing in the node.
// Values grow with the node, by at most one a step. So a node's value exceeds k exactly if that of
// a neighbour below does, or if all four top cards pay and all neighbours below reach k. That
// turns the set of nodes that reach k into the next such set with a few shifts of a bit set.
#pragma once

#include <algorithm>

#include "freecell/wide_lattice.hpp"
#include "search/dispatch.hpp"
#include "search/shuffle.hpp"

#define FEWMOVES_PICK(words, ...) FEWMOVES_SHUFFLE(Words, words, words, __VA_ARGS__)

namespace fewmoves::freecell {

// The axes are the slices of an array, the 64-bit words of a slice, the bytes of a word and the
// bits of a byte. Word i of a slice is lane i / kVectors of vector i % kVectors.
template <int kVectors>
class Lattice {
 public:
  // `axes` holds each axis's cards: at most 7 for bytes and bits, and 4 * kVectors - 1 for words.
  static int count_levels(const CardSets& blocks, const Cards (&axes)[4], int most) {
    const int slices = count(axes[0]) + 1;
    Words all_pay[kMaxSlices][kVectors], reached[kMaxSlices][kVectors];
    mark_nodes_where_all_pay(blocks, axes, all_pay);
    const int top_word = count(axes[1]), top_bit = 8 * count(axes[2]) + count(axes[3]);
    int level = 0;
    for (; level < most; ++level) {
      Words old_below[kVectors], new_below[kVectors];
      for (int v = 0; v < kVectors; ++v) old_below[v] = ~(new_below[v] = Words{});
      for (int slice = 0; slice < slices; ++slice) {
        Words next[kVectors];
        for (int v = 0; v < kVectors; ++v) next[v] = all_pay[slice][v];
        if (level) keep_if_neighbours_reach(next, reached[slice], old_below);
        spread_upward(next);
        for (int v = 0; v < kVectors; ++v) reached[slice][v] = new_below[v] |= next[v];
      }
      if (!has(reached[slices - 1][top_word % kVectors][top_word / kVectors], top_bit)) break;
    }
    return level;
  }

 private:
  typedef std::uint64_t Words __attribute__((vector_size(32)));
  typedef std::int64_t SignedWords __attribute__((vector_size(32)));
  typedef std::uint8_t Bytes __attribute__((vector_size(32)));
  using Slice = Words[kVectors];

  static constexpr int kMaxSlices = 14;
  static constexpr std::uint64_t kFirstBits = 0x0101010101010101;

  // Where a card is the top of its suit and blocks nothing, the nodes form a box.
  static void mark_nodes_where_all_pay(const CardSets& blocks, const Cards (&axes)[4],
                                       Slice* all_pay) {
    const int slices = count(axes[0]) + 1;
    Slice boxes_up_to[kMaxSlices];
    for (int slice = 0; slice < slices; ++slice) {
      for (int v = 0; v < kVectors; ++v) all_pay[slice][v] = boxes_up_to[slice][v] = Words{};
    }
    all_pay[0][0][0] = 1;  // The empty node has nothing to pay for.
#pragma GCC unroll 4
    for (int axis = 0; axis < 4; ++axis) {
      int index = 0;
      for (int card : Each{axes[axis]}) {
        ++index;
        const auto last = [&](int other) { return count(axes[other] & ~blocks[card]); };
        const std::uint64_t bytes =
            axis == 2 ? std::uint64_t{1} << 8 * index : kFirstBits >> 8 * (7 - last(2));
        const std::uint64_t plane = bytes * (axis == 3 ? 1 << index : (2 << last(3)) - 1);
        Slice& boxes = axis == 0 ? all_pay[index] : boxes_up_to[last(0)];
        for (int v = 0; v < kVectors; ++v) {
          const SignedWords words = SignedWords{0, kVectors, 2 * kVectors, 3 * kVectors} + v;
          boxes[v] |= Words(axis == 1 ? words == index : words <= last(1)) & plane;
        }
      }
    }
    Slice above = {};
    for (int slice = slices - 1; slice >= 0; --slice) {
      for (int v = 0; v < kVectors; ++v) {
        above[v] |= boxes_up_to[slice][v];
        all_pay[slice][v] = ~(all_pay[slice][v] | above[v]);
      }
    }
  }

  // A neighbour beyond the lattice's edge counts as reaching every level.
  static void keep_if_neighbours_reach(Slice& nodes, const Slice& reached, Slice& slice_below) {
    const Words& last = reached[kVectors - 1];
    const Words wrapped = FEWMOVES_PICK(last, 0, 0, 1, 2) | Words{~std::uint64_t{0}, 0, 0, 0};
    for (int v = 0; v < kVectors; ++v) {
      nodes[v] &= (reached[v] << 1 | kFirstBits) & (reached[v] << 8 | 0xFF) &
                  (v ? reached[v - 1] : wrapped) & slice_below[v];
      slice_below[v] = reached[v];
    }
  }

  static void spread_upward(Slice& nodes) {
    for (int v = 0; v < kVectors; ++v) {
      nodes[v] |= Words(-Bytes(nodes[v]));
      nodes[v] |= nodes[v] << 8;
      nodes[v] |= nodes[v] << 16;
      nodes[v] |= nodes[v] << 32;
      if (v) nodes[v] |= nodes[v - 1];
    }
    const Words& last = nodes[kVectors - 1];
    const Words carry = (FEWMOVES_PICK(last, 0, 0, 0, 0) | FEWMOVES_PICK(last, 0, 0, 1, 1) |
                         FEWMOVES_PICK(last, 0, 0, 1, 2)) &
                        ~Words{~std::uint64_t{0}, 0, 0, 0};
    for (int v = 0; v < kVectors; ++v) nodes[v] |= carry;
  }
};

inline int count_on_lattice(const CardSets& blocks, Cards doubtful, int most) {
  int by_size[4];
  for (int suit = 0; suit < 4; ++suit) {
    by_size[suit] = 4 * count(doubtful & suit_cards(suit)) + suit;
  }
  for (auto [i, j] : {std::pair{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}}) {
    const int smaller = std::min(by_size[i], by_size[j]);
    by_size[j] += by_size[i] - smaller;
    by_size[i] = smaller;
  }
  const auto cards = [&](int place) { return doubtful & suit_cards(by_size[place] % 4); };
  if (by_size[1] / 4 > 7) {
    return WideLattice::count_levels(blocks, {cards(0), cards(1), cards(2), cards(3)}, most);
  }
  if (by_size[2] / 4 > 7) std::swap(by_size[0], by_size[2]);
  const Cards axes[4] = {cards(0), cards(3), cards(1), cards(2)};
  const int words = count(axes[1]) + 1;
  return words <= 8    ? Lattice<2>::count_levels(blocks, axes, most)
         : words <= 12 ? Lattice<3>::count_levels(blocks, axes, most)
                       : Lattice<4>::count_levels(blocks, axes, most);
}

// The size of a minimum feedback vertex set of the doubtful cards, or `most` if that is less.
// It is too large to be inlined into each of its callers.
[[gnu::noinline]] inline int lattice_feedback_size(bool use_avx2, const CardSets& blocks,
                                                   Cards doubtful, int most = kCardCount) {
  return dispatch(use_avx2, [&] { return count_on_lattice(blocks, doubtful, most); });
}

}  // namespace fewmoves::freecell
