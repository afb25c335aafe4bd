// The checker as a program of its own, for what `fewmoves check --unpack FOLDER` writes:
//
//   c++ -std=c++20 -O2 main.cpp -o checker && ./checker FOLDER/claim.txt FOLDER/members.bin
//
// For a loss in format 4 or 8, put --format=4 or --format=8 before the two files.
// It exits with 0 if the claim is proved, 1 if not, 2 for bad usage and 4 if memory runs out.
#include <fstream>
#include <iostream>
#include <sstream>

#include "../loss/checker.hpp"
#include "checker.hpp"
#include "klondike.hpp"

using namespace closed_set;

namespace {

int index_in(std::string_view names, char name) {
  if (names.find(name) == names.npos) throw std::invalid_argument("the claim names no such card");
  return static_cast<int>(names.find(name));
}

// The rest of the line.
std::vector<int> read_cards(std::istream& claim) {
  std::string line;
  std::getline(claim, line);
  std::istringstream names(line);
  std::vector<int> cards;
  for (char rank, suit; names >> rank;) {
    if (rank == '-') continue;  // An empty cell.
    if (!(names >> suit)) suit = ' ';
    cards.push_back(4 * index_in("A23456789TJQK", rank) + index_in("CDHS", suit));
  }
  return cards;
}

std::istream& expect(std::istream& claim, const std::string& label) {
  if (std::string word; claim >> word && word == label) return claim;
  throw std::invalid_argument("the claim lacks its " + label);
}

// The next word's place among the names.
int read_choice(std::istream& claim, const std::vector<std::string>& names) {
  std::string word;
  claim >> word;
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end()) throw std::invalid_argument("the claim names no such rule");
  return static_cast<int>(found - names.begin());
}

// Calls read(piece) for the whole file, in pieces that hold whole records of format 2.
template <class Read>
void read_in_pieces(std::istream& file, Read read) {
  std::string piece(kRecordBytes << 16, 0);
  while (file.read(piece.data(), piece.size()).gcount()) {
    read(std::string_view(piece).substr(0, file.gcount()));
  }
}

template <class Expander>
void check_members(const typename Expander::Rules::Board& board, Limit max_detours,
                   std::istream& file) {
  Members<typename Expander::Rules> members(board, max_detours);
  read_in_pieces(file, [&](std::string_view records) { members.read(records); });
  Checker<Expander>(members).check(0, members.set().size());
}

void check_loss(const Board& board, std::istream& members) {
  loss::Checker checker(board);
  read_in_pieces(members, [&](std::string_view records) {
    while (!records.empty()) records.remove_prefix(checker.read(records));
  });
  while (!checker.finish()) continue;
}

Limit limit_for(int lower_bound, int fixed_moves) {
  return lower_bound < 0 ? Limit() : lower_bound - 1 - fixed_moves;
}

// These two read the claim from the word after "draw", or after "build".
void check_klondike(std::istream& claim, std::istream& members, int lower_bound, int ranks) {
  klondike::Board board{};
  short columns = 0;
  board.ranks = ranks;
  claim >> board.draw;
  board.take_back = read_choice(expect(claim, "take_back"), {"no", "yes"});
  expect(claim, "columns") >> columns;
  board.waste = read_cards(expect(claim, "waste"));
  board.stock = read_cards(expect(claim, "stock"));
  int cards = static_cast<int>(board.waste.size() + board.stock.size());
  for (int i = 0; i < columns; ++i) {
    expect(claim, "face_down") >> board.face_down.emplace_back();
    cards += board.columns.emplace_back(read_cards(expect(claim, "column"))).size();
  }
  if (std::string word; claim >> word && word != "plan") {
    throw std::invalid_argument("the claim has lines to spare");
  }
  check_members<klondike::Expander>(board, limit_for(lower_bound, cards), members);
}

void check_open_game(std::istream& claim, std::istream& members, int lower_bound, int ranks,
                     bool is_loss) {
  Board board{};
  short columns = 0;
  board.ranks = ranks;
  board.build = Build{read_choice(claim, {"colour", "suit", "rank"})};
  board.fill = Fill{read_choice(expect(claim, "fill"), {"any", "kings", "none"})};
  expect(claim, "cells") >> board.cells;
  expect(claim, "columns") >> columns;
  board.cell_cards = read_cards(expect(claim, "in_cells"));
  int cards = static_cast<int>(board.cell_cards.size());
  for (int i = 0; i < columns; ++i) {
    cards += board.columns.emplace_back(read_cards(expect(claim, "column"))).size();
  }
  // The plan is for the checker in Lean.
  bool counts_detours_only = false;
  for (std::string word; claim >> word && word != "plan";) {
    if (word == "moves_runs") {
      board.moves_runs = true;
    } else if (word == "unlimited_runs") {
      board.has_unlimited_runs = true;
    } else if (word == "greedy_autoplay") {
      board.is_greedy = true;
    } else if (word == "counts_detours_only") {
      counts_detours_only = true;
    } else {
      throw std::invalid_argument("the claim has lines to spare");
    }
  }
  if (counts_detours_only) cards = 0;

  if (is_loss) {
    if (lower_bound >= 0) throw std::invalid_argument("this format proves only losses");
    check_loss(board, members);
  } else {
    check_members<Expander>(board, limit_for(lower_bound, cards), members);
  }
}

void check(std::istream& claim, std::istream& members, bool is_loss) {
  short lower_bound = 0, ranks = 0;
  expect(claim, "lower_bound") >> lower_bound;
  expect(claim, "ranks") >> ranks;
  if (read_choice(claim, {"build", "draw"}) == 0) {
    check_open_game(claim, members, lower_bound, ranks, is_loss);
  } else {
    check_klondike(claim, members, lower_bound, ranks);
  }
  if (lower_bound < 0) std::cout << "Valid: there is no solution.\n";
  if (lower_bound >= 0)
    std::cout << "Valid: every solution has at least " << lower_bound << " moves.\n";
}

}  // namespace

int main(int count, char** arguments) {
  // The claim's building rule tells the two formats apart.
  const std::string_view option = count > 1 ? arguments[1] : "";
  const bool is_loss = option == "--format=4" || option == "--format=8";
  if (is_loss) --count, ++arguments;
  std::ifstream claim(count == 3 ? arguments[1] : "");
  std::ifstream members(count == 3 ? arguments[2] : "", std::ios::binary);
  if (!claim || !members) {
    std::cerr << "Give two files that can be read: claim.txt and members.bin.\n";
    return 2;
  }
  try {
    check(claim, members, is_loss);
  } catch (const std::invalid_argument& fault) {
    std::cout << "Not valid: " << fault.what() << ".\n";
    return 1;
  } catch (const std::bad_alloc&) {
    std::cout << "Unknown: out of memory.\n";
    return 4;
  }
}
