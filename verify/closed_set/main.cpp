// The checker as a program of its own, for what `fewmoves check --unpack FOLDER` writes:
//
//   c++ -std=c++20 -O2 main.cpp -o checker && ./checker FOLDER/claim.txt FOLDER/members.bin
//
// It exits with 0 if the claim is proved, 1 if not, 2 for bad usage and 4 if memory runs out.
#include <fstream>
#include <iostream>
#include <sstream>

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
    if (!(names >> suit)) suit = ' ';
    cards.push_back(4 * index_in("A23456789TJQK", rank) + index_in("CDHS", suit));
  }
  return cards;
}

std::istream& expect(std::istream& claim, const std::string& label) {
  if (std::string word; claim >> word && word == label) return claim;
  throw std::invalid_argument("the claim lacks its " + label);
}

void check(std::istream& claim, std::istream& members) {
  Board board{};
  short lower_bound = 0, columns = 0;
  expect(claim, "lower_bound") >> lower_bound;
  expect(claim, "ranks") >> board.ranks;
  expect(claim, "builds_in_suit") >> board.builds_in_suit;
  expect(claim, "kings_only") >> board.kings_only;
  expect(claim, "cells") >> board.cells;
  expect(claim, "columns") >> columns;
  board.cell_cards = read_cards(expect(claim, "in_cells"));
  int cards = static_cast<int>(board.cell_cards.size());
  for (int i = 0; i < columns; ++i) {
    cards += board.columns.emplace_back(read_cards(expect(claim, "column"))).size();
  }
  if (std::string rest; claim >> rest) throw std::invalid_argument("the claim has lines to spare");

  Checker checker(board, lower_bound < 0 ? std::nullopt : std::optional(lower_bound - 1 - cards));
  std::string records(kRecordBytes << 16, 0);
  while (members.read(records.data(), records.size()).gcount()) {
    checker.read(std::string_view(records).substr(0, members.gcount()));
  }
  checker.check(0, checker.members());
  if (lower_bound < 0) std::cout << "Valid: there is no solution.\n";
  if (lower_bound >= 0)
    std::cout << "Valid: every solution has at least " << lower_bound << " moves.\n";
}

}  // namespace

int main(int count, char** arguments) {
  std::ifstream claim(count == 3 ? arguments[1] : "");
  std::ifstream members(count == 3 ? arguments[2] : "", std::ios::binary);
  if (!claim || !members) {
    std::cerr << "Give two files that can be read: claim.txt and members.bin.\n";
    return 2;
  }
  try {
    check(claim, members);
  } catch (const std::invalid_argument& fault) {
    std::cout << "Not valid: " << fault.what() << ".\n";
    return 1;
  } catch (const std::bad_alloc&) {
    std::cout << "Unknown: out of memory.\n";
    return 4;
  }
}
