// The checker as a program of its own, for what `fewmoves check --unpack FOLDER` writes:
//
//   c++ -std=c++20 -O2 main.cpp -o checker && ./checker FOLDER/claim.txt FOLDER/members.bin
//
// For a certificate of a loss, put --format=4 or --format=8 before the two files.
// It exits with 0 if the claim is proved, 1 if not, 2 for bad usage and 4 if memory runs out.
#include <fstream>
#include <iostream>
#include <sstream>

#include "../loss/checker.hpp"
#include "checker.hpp"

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

void check_format_2(const Board& board, Limit max_detours, std::istream& file) {
  Members members(board, max_detours);
  read_in_pieces(file, [&](std::string_view records) { members.read(records); });
  Checker(members).check(0, members.set().size());
}

void check_loss(const Board& board, std::istream& members) {
  loss::Checker checker(board);
  read_in_pieces(members, [&](std::string_view records) {
    while (!records.empty()) records.remove_prefix(checker.read(records));
  });
  while (!checker.finish()) continue;
}

void check(std::istream& claim, std::istream& members, bool is_loss) {
  Board board{};
  short lower_bound = 0, columns = 0;
  expect(claim, "lower_bound") >> lower_bound;
  expect(claim, "ranks") >> board.ranks;
  board.build = Build{read_choice(expect(claim, "build"), {"colour", "suit", "rank"})};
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
    check_format_2(board, lower_bound < 0 ? std::nullopt : std::optional(lower_bound - 1 - cards),
                   members);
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
