// The rules of a game and a position of it, as they come from Python's `Rules` and `Board`.
#pragma once

#include <optional>
#include <vector>

namespace fewmoves {

// A card is 4 * (rank - 1) + suit. A pile has its buried card first.
using Piles = std::vector<std::vector<int>>;

// Which cards may lie on which, and which may fill an empty column.
enum class Build { kColour, kSuit, kRank, kNone };
enum class Fill { kAny, kKings, kNone };

// The rules that the searches read. cards/scopes.py says which rules each search takes.
struct Rules {
  int cells;
  int ranks;
  Build build;
  Fill fill;
  bool runs_need_room;
  std::optional<int> cell_uses;  // Nothing if there is no cap.
  bool cell_plays_last;          // The cell's card stays there until the columns are empty.
  int draw;                      // The cards that a draw turns onto the waste.
  bool take_back;                // A card may come back from its foundation.
};

struct Board {
  Rules rules;
  Piles columns;
  std::vector<int> cell_cards;
  std::vector<int> face_down;  // For each column, how many cards.
  std::vector<int> stock;      // Next card first.
  std::vector<int> waste;      // Buried card first.
  std::optional<int> hole;     // Its top card.
};

}  // namespace fewmoves
