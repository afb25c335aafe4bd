// The move rules of the games of open columns, and the safe rule.
#pragma once

#include <bit>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace closed_set {

// A card is 4 * (rank - 1) + suit, with suits in the order C, D, H, S. A set has a bit for each.
using Cards = std::uint64_t;
constexpr Cards kDeck = (Cards{1} << 52) - 1, kAces = 0xF, kClubs = 0x1111111111111;
constexpr Cards only(int card) { return Cards{1} << card; }
constexpr int lowest(Cards cards) { return std::countr_zero(cards); }

// Lets `for (int card : Each{cards})` visit a set.
struct Each {
  Cards rest;
  Each begin() const { return *this; }
  Cards end() const { return 0; }
  bool operator!=(Cards) const { return rest; }
  int operator*() const { return lowest(rest); }
  void operator++() { rest &= rest - 1; }
};

// A move puts a card on another, or on one of these. Cells are all alike, and so are columns.
constexpr int kFloor = 52, kCell = 53, kHome = 54;
struct Move {
  int card, target;
};

// Once a card has moved, it can lie on no card but a parent: one of at most four that it fits on.
// So it has eight places. One that was dealt on a parent or a floor has that place, so a position
// has one spelling. The two low bits of a place differ just if it is on a parent.
enum Place {
  kAsDealt,
  kOnParent,
  kOnOtherParent,
  kOnFloor,
  kInCell,
  kOnThirdParent,
  kOnFourthParent,
  kAtHome
};
constexpr Place kOnParents[] = {kOnParent, kOnOtherParent, kOnThirdParent, kOnFourthParent};

struct Position {
  Cards bits[3] = {kDeck, kDeck, kDeck};  // Each card's place, in binary: at first, home.
  Cards free = 0;                         // The cards in play with none on them.

  Cards at(Place place) const {
    const auto having = [&](int i) { return place >> i & 1 ? bits[i] : ~bits[i]; };
    return having(0) & having(1) & having(2) & kDeck;
  }
  int place_of(int card) const {
    return (bits[0] >> card & 1) + 2 * (bits[1] >> card & 1) + 4 * (bits[2] >> card & 1);
  }
  void put(int card, int place) {
    for (int i = 0; i < 3; ++i) bits[i] = (bits[i] & ~only(card)) | Cards(place >> i & 1) << card;
  }
  Cards on_parents() const { return bits[0] ^ bits[1]; }
  // Due cards are home, or next in their suit. Ready ones can go home now.
  Cards due() const { return at(kAtHome) << 4 | kAces; }
  Cards ready() const { return free & due(); }
  bool operator==(const Position&) const = default;
};

// Picks a slot of a table. No proof rests on it, since what is found there is compared whole.
inline std::uint32_t hash(const Cards (&words)[3]) {
  std::uint64_t mixed = 0;
  for (Cards word : words) mixed = (mixed ^ mixed >> 32 ^ word) * 0x9E3779B97F4A7C15;
  return mixed >> 32;
}

// Which cards of the next rank are a card's parents: those of the other colour, the one of its own
// suit, or all four.
enum class Build { kColour, kSuit, kRank };
// Which cards may go to an empty column. The kings are the highest rank of the deck.
enum class Fill { kAny, kKings, kNone };

struct Board {
  std::vector<std::vector<int>> columns;  // Buried card first. Cards not listed are home.
  std::vector<int> cell_cards;
  int cells, ranks;
  Build build;
  Fill fill;
  bool moves_runs = false;          // A card may take the rest of its run along.
  bool has_unlimited_runs = false;  // It may, and needs no free cells or empty columns.
  bool is_greedy = false;           // Every card goes home by itself, as soon as it can.
};

inline void require(bool holds) {
  if (!holds) throw std::invalid_argument("the board is not a position of the game");
}

class Rules {
 public:
  using Board = closed_set::Board;

  Position start;

  explicit Rules(const Board& board) : board_(board) {
    require(board.cells <= 52 && board.columns.size() <= 20);
    require(board.ranks >= 1 && board.ranks <= 13 && std::ssize(board.cell_cards) <= board.cells);
    const Cards kings = kAces << 4 * (board.ranks - 1);
    fillers_ = board.fill == Fill::kAny ? kDeck : board.fill == Fill::kKings ? kings : 0;
    // A parent's suit is the card's with some bits flipped. Suits 1 and 2 are red, so flipping just
    // one of the two changes the colour.
    std::vector<int> flips{1, 2};
    if (board.build == Build::kSuit) flips = {0};
    if (board.build == Build::kRank) flips = {1, 2, 0, 3};
    for (int card = 0; card < 4 * board.ranks; ++card) {
      under_[kOnFloor][card] = kFloor;
      under_[kInCell][card] = kCell;
      place_on_[card][kFloor] = kOnFloor;
      place_on_[card][kCell] = kInCell;
      place_on_[card][kHome] = kAtHome;
      for (std::size_t i = 0; i < flips.size() && !(kings & only(card)); ++i) {
        const int parent = under_[kOnParents[i]][card] = (card + 4) ^ flips[i];
        place_on_[card][parent] = kOnParents[i];
        parents_[card] |= only(parent);
        children_[parent] |= only(card);
        followers_[parent] |= only(card) | children_[card];
      }
    }
    const auto deal = [&](int card, int target) {
      require(card >= 0 && card < 4 * board.ranks && start.place_of(card) == kAtHome);
      start.free |= only(card);
      land(start, card, under_[kAsDealt][card] = target);
    };
    for (const auto& column : board.columns) {
      for (std::size_t i = 0; i < column.size(); ++i) deal(column[i], i ? column[i - 1] : kFloor);
    }
    for (int card : board.cell_cards) deal(card, kCell);
    require(!(start.at(kAtHome) & ~start.due() & (only(4 * board.ranks) - 1)));
    if (board.is_greedy) play_safe_cards(start);
  }

  bool moves_runs() const { return board_.moves_runs || board_.has_unlimited_runs; }
  bool has_four_parents() const { return board_.build == Build::kRank; }
  // The cards that may go to an empty column.
  Cards fillers() const { return fillers_; }
  Cards parents(int card) const { return parents_[card]; }
  // No card returns to this place.
  static Cards unmoved(const Position& at) { return at.at(kAsDealt); }

  int under(int place, int card) const { return under_[place][card]; }
  int under(const Position& at, int card) const { return under(at.place_of(card), card); }

  // The card that lies on a movable card which is not free.
  int card_on(const Position& position, int card) const {
    Cards children = children_[card] & position.on_parents();
    while (under(position, lowest(children)) != card) children &= children - 1;
    return lowest(children);
  }

  // The cards at which a move can start: the free ones, and those whose run ends in a free one.
  Cards movable(const Position& position) const {
    Cards cards = position.free;
    if (!moves_runs()) return cards;
    for (int card : Each{position.free}) {
      while (position.on_parents() & only(card)) cards |= only(card = under(position, card));
    }
    return cards;
  }

  // Where a movable card can go, other than home: the bits of cards, of kFloor and of kCell.
  Cards detour_targets(const Position& position, int card) const {
    const Cards in_cells = position.at(kInCell);
    const int cells = board_.cells - std::popcount(in_cells);
    const int floors = std::ssize(board_.columns) - std::popcount(position.at(kOnFloor));
    const int length = run_length(position, card);
    // If any card may fill one, each empty column that the run does not go to doubles the length
    // that can move.
    const auto fits = [&](int spare) {
      if (length == 1 || board_.has_unlimited_runs) return true;
      return length <= (cells + 1) << (board_.fill == Fill::kAny ? spare : 0);
    };
    const bool has_cell = cells > 0 && length == 1;
    const bool has_floor = floors > 0 && fits(floors - 1) && (fillers_ & only(card));
    const Cards spaces = Cards{has_cell} << kCell | Cards{has_floor} << kFloor;
    const Cards parents = fits(floors) ? parents_[card] & position.free & ~in_cells : 0;
    // Changing one cell or floor for another changes nothing.
    return parents | (spaces & ~only(under(position, card)));
  }

  bool is_legal(const Position& position, Move move) const {
    if (move.card >= 52 || move.target > kHome) return false;
    if (!(movable(position) & only(move.card))) return false;
    return move.target == kHome ? position.ready() & only(move.card)
                                : detour_targets(position, move.card) & only(move.target);
  }

  // The position after a legal move, and after the safe cards have gone home.
  //
  // THE SAFE RULE (Raymond's). A ready card is safe if every card that could ever lie above it is
  // due. Take any plan, and send the card home first. Where the plan puts a card on one that has
  // gone early, send that card home instead, and drop the later moves of all these. If a run ends
  // in some of them, send those home first, and move the rest. No move has been added. Every other
  // move stays legal, as it has its target and no less room. That holds where columns are never
  // filled again too: all that could have used the emptied column has gone home instead.
  //
  // It is enough to test the card's followers: those that could lie on it, and on them. However
  // columns build, each later generation is lower than one of those two, in the same suits. So by
  // colour 5H is safe once both black threes and 2D are home, and by rank once all threes are.
  //
  // Under the greedy rule every ready card goes, since the game leaves no choice.
  Position after(Position position, Move move) const {
    make(position, move.card, move.target);
    play_safe_cards(position);
    return position;
  }

  bool is_safe(const Position& position, int ready_card) const {
    return !(followers_[ready_card] & ~position.due());
  }

  // Makes a legal move, and no other.
  void make(Position& position, int card, int target) const {
    position.free |= only(under(position, card)) & kDeck;
    land(position, card, target);
  }

  // The second half of a move: it uncovers nothing.
  void land(Position& position, int card, int target) const {
    position.put(card, place_on_[card][target]);
    position.free = position.free & ~only(target == kHome ? card : target);
  }

 private:
  // Counts a movable card and the cards on top of it.
  int run_length(const Position& position, int card) const {
    int length = 1;
    for (; !(position.free & only(card)); ++length) card = card_on(position, card);
    return length;
  }

  void play_safe_cards(Position& position) const {
    for (Cards untried = position.ready(); untried;) {
      const int card = lowest(untried);
      untried &= untried - 1;
      if (!board_.is_greedy && !is_safe(position, card)) continue;
      make(position, card, kHome);
      untried = position.ready();
    }
  }

  Board board_;
  int under_[kAtHome][52] = {};                // By place and card.
  std::uint8_t place_on_[52][kHome + 1] = {};  // By card and target. On no parent, it is as dealt.
  Cards fillers_;
  Cards parents_[52] = {}, children_[52] = {}, followers_[52] = {};
};

}  // namespace closed_set
