// Turns piles of cards into keys and back, for the inspector.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "freecell/layout.hpp"
#include "search/inspector.hpp"

namespace fewmoves::freecell {

class Packer {
 public:
  explicit Packer(const Deal& deal) : deal_(deal), at_(deal) {}

  Key pack(const Piles& piles) const {
    const std::size_t columns = deal_.columns.size();
    require(piles.size() == columns + 1 + at_.is_capped);
    Deal now = deal_;
    now.columns.assign(piles.begin(), piles.begin() + columns);
    now.cell_cards = piles[columns];
    check(now);
    Position position;
    if (at_.is_capped) {
      require(piles.back().size() == 1);
      position.cell_moves = piles.back()[0];
      require(position.cell_moves >= 0 && position.cell_moves <= deal_.constraints.max_cell_moves);
    }
    position.send_home(at_.deck);
    for (int card : now.cell_cards) position.put_in_cells(only(card));
    for (const auto& column : now.columns) {
      int below = kFloor;
      for (int card : column) {
        at_.place(position, card, below);
        const bool is_as_dealt = position.code(card) == kAsDealt;
        require(is_as_dealt || below == kFloor || has(at_.children_of[below], card));
        below = card;
      }
    }
    return Key(position);
  }

  Piles unpack(const Key& key) {
    at_.load(key.position());
    Piles piles;
    for (int top : Each{at_.exposed}) {
      auto& column = piles.emplace_back();
      for (int card = top; card != kFloor; card = at_.under[card]) column.push_back(card);
      std::reverse(column.begin(), column.end());
    }
    piles.resize(deal_.columns.size() + 1);
    for (int card : Each{at_.position.in_cells()}) piles.back().push_back(card);
    if (at_.is_capped) piles.push_back({at_.position.cell_moves});
    return piles;
  }

 private:
  static void require(bool holds) {
    if (!holds) throw std::invalid_argument("not a position of this deal");
  }

  Deal deal_;
  Layout at_;
};

}  // namespace fewmoves::freecell
