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

// The axes are the slices of an array, the 64-bit words of a slice, the rows into which a word is
// cut, and the bits of a row. Word i of a slice is lane i / kVectors of vector i % kVectors.
template <int kVectors>
class Lattice {
 public:
  // `axes` holds each axis's cards. The nodes must fit in a slice, with at most eight rows a word.
  explicit Lattice(const Cards (&axes)[4])
      : axes_(axes),
        slices_(count(axes[0]) + 1),
        row_size_(count(axes[3]) + 1),
        first_bits_(kFirstBits[row_size_]),
        last_bits_(first_bits_ << (row_size_ - 1)) {}

  int count_levels(const CardSets& blocks, int most) const {
    Slice all_pay[kMaxNodes], reached[kMaxNodes];
    mark_nodes_where_all_pay(blocks, all_pay);
    const int top_word = count(axes_[1]), top_bit = row_size_ * count(axes_[2]) + row_size_ - 1;
    int level = 0;
    for (; level < most; ++level) {
      Slice old_below, new_below;
      for (int v = 0; v < kVectors; ++v) old_below[v] = ~(new_below[v] = Words{});
      for (int slice = 0; slice < slices_; ++slice) {
        Slice next;
        for (int v = 0; v < kVectors; ++v) next[v] = all_pay[slice][v];
        if (level) keep_if_neighbours_reach(next, reached[slice], old_below);
        spread_upward(next);
        for (int v = 0; v < kVectors; ++v) reached[slice][v] = new_below[v] |= next[v];
      }
      if (!has(reached[slices_ - 1][top_word % kVectors][top_word / kVectors], top_bit)) break;
    }
    return level;
  }

 private:
  typedef std::uint64_t Words __attribute__((vector_size(32)));
  typedef std::int64_t SignedWords __attribute__((vector_size(32)));
  using Slice = Words[kVectors];

  static constexpr int kMaxNodes = 14;  // Along one axis.
  // The first bit of each row, by the size of a row.
  static constexpr auto kFirstBits = [] {
    std::array<std::uint64_t, kMaxNodes + 1> bits{};
    for (int size = 1; size <= kMaxNodes; ++size) {
      for (int bit = 0; bit < 64; bit += size) bits[size] |= std::uint64_t{1} << bit;
    }
    return bits;
  }();

  // Where a card is the top of its suit and blocks nothing, the nodes form a box.
  void mark_nodes_where_all_pay(const CardSets& blocks, Slice* all_pay) const {
    Slice boxes_up_to[kMaxNodes];
    for (int slice = 0; slice < slices_; ++slice) {
      for (int v = 0; v < kVectors; ++v) all_pay[slice][v] = boxes_up_to[slice][v] = Words{};
    }
    all_pay[0][0][0] = 1;  // The empty node has nothing to pay for.
#pragma GCC unroll 4
    for (int axis = 0; axis < 4; ++axis) {
      int index = 0;
      for (int card : Each{axes_[axis]}) {
        ++index;
        const auto last = [&](int other) { return count(axes_[other] & ~blocks[card]); };
        const std::uint64_t rows =
            axis == 2 ? only(row_size_ * index) : first_bits_ & (only(row_size_ * last(2) + 1) - 1);
        const std::uint64_t plane = rows * (axis == 3 ? only(index) : only(last(3) + 1) - 1);
        Slice& boxes = axis == 0 ? all_pay[index] : boxes_up_to[last(0)];
        for (int v = 0; v < kVectors; ++v) {
          const SignedWords words = SignedWords{0, kVectors, 2 * kVectors, 3 * kVectors} + v;
          boxes[v] |= Words(axis == 1 ? words == index : words <= last(1)) & plane;
        }
      }
    }
    Slice above = {};
    for (int slice = slices_ - 1; slice >= 0; --slice) {
      for (int v = 0; v < kVectors; ++v) {
        above[v] |= boxes_up_to[slice][v];
        all_pay[slice][v] = ~(all_pay[slice][v] | above[v]);
      }
    }
  }

  // A neighbour beyond the lattice's edge counts as reaching every level.
  void keep_if_neighbours_reach(Slice& nodes, const Slice& reached, Slice& slice_below) const {
    const Words& last = reached[kVectors - 1];
    const Words wrapped = FEWMOVES_PICK(last, 0, 0, 1, 2) | Words{~std::uint64_t{0}, 0, 0, 0};
    for (int v = 0; v < kVectors; ++v) {
      nodes[v] &= (reached[v] << 1 | first_bits_) &
                  (reached[v] << row_size_ | (only(row_size_) - 1)) &
                  (v ? reached[v - 1] : wrapped) & slice_below[v];
      slice_below[v] = reached[v];
    }
  }

  void spread_upward(Slice& nodes) const {
    for (int v = 0; v < kVectors; ++v) {
      // Negates each row. Its last bit is kept apart, so that it borrows nothing from the next.
      nodes[v] |= (last_bits_ - (nodes[v] & ~last_bits_)) ^ last_bits_;
      for (int rows : {1, 2, 4}) nodes[v] |= nodes[v] << rows * row_size_;
      if (v) nodes[v] |= nodes[v - 1];
    }
    const Words& last = nodes[kVectors - 1];
    const Words carry = (FEWMOVES_PICK(last, 0, 0, 0, 0) | FEWMOVES_PICK(last, 0, 0, 1, 1) |
                         FEWMOVES_PICK(last, 0, 0, 1, 2)) &
                        ~Words{~std::uint64_t{0}, 0, 0, 0};
    for (int v = 0; v < kVectors; ++v) nodes[v] |= carry;
  }

  const Cards (&axes_)[4];
  int slices_;
  int row_size_;
  std::uint64_t first_bits_;
  std::uint64_t last_bits_;
};

// Sorts the suits by their numbers of cards, and packs the largest two that fit into each word.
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
  const auto nodes = [&](int place) { return by_size[place] / 4 + 1; };
  const auto share_a_word = [&](int first, int second) {
    return nodes(first) * nodes(second) <= 64;
  };
  if (!share_a_word(0, 1)) {
    return WideLattice::count_levels(blocks, {cards(0), cards(1), cards(2), cards(3)}, most);
  }
  const int bits = 1 + share_a_word(0, 2) + share_a_word(0, 3);
  const int rows = (bits > 1 && share_a_word(1, bits)) + (bits > 2 && share_a_word(2, bits));
  const int rest = 0b1111 ^ 1 << rows ^ 1 << bits;
  const Cards axes[4] = {cards(lowest(rest)), cards(highest(rest)), cards(rows), cards(bits)};
  const int words = count(axes[1]) + 1;
  return words <= 8    ? Lattice<2>(axes).count_levels(blocks, most)
         : words <= 12 ? Lattice<3>(axes).count_levels(blocks, most)
                       : Lattice<4>(axes).count_levels(blocks, most);
}

// The size of a minimum feedback vertex set of the doubtful cards, or `most` if that is less.
// It is too large to be inlined into each of its callers.
[[gnu::noinline]] inline int lattice_feedback_size(bool use_avx2, const CardSets& blocks,
                                                   Cards doubtful, int most = kCardCount) {
  return dispatch(use_avx2, [&] { return count_on_lattice(blocks, doubtful, most); });
}

}  // namespace fewmoves::freecell
