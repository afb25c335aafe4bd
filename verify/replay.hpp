// Replays a plan of a game of open columns at speed, under the rules of closed_set/.
//
// It only ever confirms a win. Any other plan goes to the referee, which judges it and says why.
#pragma once

#include <optional>
#include <span>

#include "closed_set/rules.hpp"

namespace replay {

// A move between named piles. The columns are numbered from 0, and the cells from -1 down.
struct Move {
  int source;
  std::optional<int> target;  // Nothing for home.
  int cards;
};

// `cells` has the card in each of the board's cells. Throws std::invalid_argument unless the board
// is a position of such a game, with no autoplay.
inline bool wins(const closed_set::Board& board, const std::vector<std::optional<int>>& cells,
                 std::span<const Move> moves) {
  const closed_set::Rules rules(board);
  closed_set::Position position = rules.start;
  // The rules take all cells to be alike, and all columns. So here is what each pile holds.
  struct Pile {
    std::uint8_t cards[52];
    int size = 0;
    void add(int card) { cards[size++] = static_cast<std::uint8_t>(card); }
  };
  std::vector<Pile> piles(cells.size() + board.columns.size());
  const auto pile = [&](int number) {
    const std::size_t index = cells.size() + number;
    return index < piles.size() ? &piles[index] : nullptr;
  };
  for (int column = 0; column < std::ssize(board.columns); ++column) {
    for (int card : board.columns[column]) pile(column)->add(card);
  }
  std::vector<int> cell_cards;
  for (int cell = 0; cell < std::ssize(cells); ++cell) {
    if (cells[cell]) pile(-1 - cell)->add(cell_cards.emplace_back(*cells[cell]));
  }
  if (board.is_greedy || cell_cards != board.cell_cards) return false;

  for (const Move& move : moves) {
    Pile* const source = pile(move.source);
    Pile* const target = move.target ? pile(*move.target) : nullptr;
    if (!source || source == target || move.cards < 1 || move.cards > source->size) return false;
    int place = closed_set::kHome;
    if (move.target) {
      const bool is_cell = *move.target < 0;
      if (!target || (is_cell && target->size)) return false;
      place = target->size ? target->cards[target->size - 1]
              : is_cell    ? closed_set::kCell
                           : closed_set::kFloor;
    }
    const std::uint8_t* const lifted = source->cards + (source->size -= move.cards);
    if (!rules.is_legal(position, {*lifted, place})) return false;
    rules.make(position, *lifted, place);
    for (int i = 0; target && i < move.cards; ++i) target->add(lifted[i]);
  }
  return position.at(closed_set::kAtHome) == closed_set::kDeck;
}

}  // namespace replay
