// Turns piles of cards into positions and back, for the inspector.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "search/inspector.hpp"
#include "spider/position.hpp"

namespace fewmoves::spider {

class Packer {
 public:
  explicit Packer(const Deal& deal) : deal_(deal) {}

  Position pack(const Piles& piles) const {
    require(piles.size() == deal_.columns.size() + 1);
    Deal now = deal_;
    now.stock = piles.back();
    require(now.stock.size() <= deal_.stock.size() &&
            std::equal(now.stock.rbegin(), now.stock.rend(), deal_.stock.rbegin()));
    for (std::size_t i = 0; i < now.columns.size(); ++i) {
      auto& column = now.columns[i] = piles[i];
      int& hidden = now.face_down[i] = 0;
      while (hidden < std::ssize(column) && column[hidden] >= kFaceDown) {
        column[hidden++] -= kFaceDown;
      }
    }
    check(now);
    return Position(now);
  }

  Piles unpack(const Position& position) const {
    const int columns = static_cast<int>(deal_.columns.size());
    Piles piles;
    for (int i = 0; i < columns; ++i) {
      piles.emplace_back(position.cards(i), position.cards(i) + position.height(i));
    }
    piles.emplace_back(deal_.stock.end() - columns * position.rows_left(), deal_.stock.end());
    return piles;
  }

 private:
  static void require(bool holds) {
    if (!holds) throw std::invalid_argument("not a position of this deal");
  }

  Deal deal_;
};

}  // namespace fewmoves::spider
