// Converts between keys and the piles that game.hpp describes.
#pragma once

#include <stdexcept>

#include "klondike/position.hpp"

namespace fewmoves::klondike {

constexpr int kFaceDown = 64;

inline Piles piles_of(const Board& board) {
  Piles piles = board.columns;
  for (std::size_t index = 0; index < piles.size(); ++index) {
    for (int height = 0; height < std::ssize(piles[index]); ++height) {
      piles[index][height] += kFaceDown * (height < board.face_down[index]);
    }
  }
  piles.push_back(board.waste);
  piles.push_back(board.stock);
  return piles;
}

class Packer {
 public:
  explicit Packer(const Deal& deal) : layout_(deal) {}

  // Throws std::invalid_argument unless the piles are a position of the deal.
  Key pack(Piles piles) const {
    require(std::ssize(piles) == layout_.columns_ + 2);
    Position at{.home = layout_.deck};
    for (int index = 0; index < std::ssize(piles); ++index) {
      int below = kFloor;
      for (int marked : piles[index]) {
        const int card = marked & ~kFaceDown;
        require(card >= 0 && card < kCardCount && has(at.home, card));
        at.home ^= only(card);
        if (index >= layout_.columns_) {
          at.waste |= if_so(index == layout_.columns_, layout_.talon_bit[card]);
        } else if (below == kFloor) {
          at.on[0] |= only(card) & layout_.kings & ~layout_.on_floors;
        } else if (below < kFaceDown) {
          at.on[below == parent_of(card, 1)] |= only(card);
        }
        below = marked;
      }
    }
    // Whatever else is wrong with the piles, the key then stands for others.
    const Key key = at.key();
    Piles same = unpack(key);
    std::sort(piles.begin(), piles.end() - 2);
    std::sort(same.begin(), same.end() - 2);
    require(piles == same && !(at.home >> 4 & ~at.home));
    return key;
  }

  Piles unpack(const Key& key) const {
    const Position at = layout_.unpack(key);
    Piles piles;
    for (int base : Each{at.bases | (at.on[0] & layout_.kings)}) {
      auto& column = piles.emplace_back();
      for (int card = base; has(at.dealt, card) && (card = layout_.under[card]) != kFloor;) {
        column.insert(column.begin(), card + kFaceDown);
      }
      for (Cards card = only(base); card;) {
        column.push_back(lowest(card));
        card = (children(card, 0) & at.on[0]) | (children(card, 1) & at.on[1]);
      }
    }
    piles.resize(layout_.columns_);
    for (Talon part : {at.waste, at.stock}) {
      auto& pile = piles.emplace_back();
      for (int place : Each{part}) pile.push_back(layout_.talon_card[place]);
    }
    return piles;
  }

 private:
  static void require(bool holds) {
    if (!holds) throw std::invalid_argument("not a position of this deal of Klondike");
  }

  Layout layout_;
};

}  // namespace fewmoves::klondike
