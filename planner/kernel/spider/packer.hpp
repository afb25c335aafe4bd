// Turns piles of cards into positions and back, for the inspector.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "search/inspector.hpp"
#include "spider/position.hpp"

namespace fewmoves::spider {

template <class Keys>
class Packer {
 public:
  explicit Packer(const Deal& deal) : deal_(deal), keys_(deal) {}

  typename Keys::Key pack(const Piles& piles) const {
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
    if (is_open(deal_)) require(is_open(now) && could_arise(now));
    return keys_.key(Position(now));
  }

  Piles unpack(const typename Keys::Key& key) const {
    const Position position = keys_.position(key);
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

  // Whether each card lies on one of the next rank, or as it was dealt.
  bool could_arise(const Deal& now) const {
    for (const auto& column : now.columns) {
      for (auto below = column.begin(); column.end() - below > 1; ++below) {
        const auto has_pair = [&](const auto& dealt) {
          return std::search(dealt.begin(), dealt.end(), below, below + 2) != dealt.end();
        };
        const bool is_built = below[0] / 4 == below[1] / 4 + 1;
        if (!is_built && std::none_of(deal_.columns.begin(), deal_.columns.end(), has_pair))
          return false;
      }
    }
    return true;
  }

  Deal deal_;
  Keys keys_;
};

}  // namespace fewmoves::spider
