// Checks a proof in binary DRAT as it streams in. Every lemma must follow by unit propagation, so
// each is implied by the formula.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "clauses.hpp"

namespace drat {

class Checker {
 public:
  // Adds clauses, in DIMACS's numbers. The whole formula must come before the proof.
  void add_to_formula(int variables, const std::vector<std::vector<int>>& clauses) {
    is_in_clause_.resize(std::max<std::size_t>(2 * variables + 2, is_in_clause_.size()));
    clauses_.make_room(is_in_clause_.size());
    for (const auto& clause : clauses) learn(clause_of(clause));
  }

  // Reads for some milliseconds at most, and returns the number of bytes that it has read. Throws
  // std::invalid_argument at the first bad step.
  std::size_t read(std::string_view proof) {
    std::size_t count = 0;
    clauses_.work = 0;
    while (count < proof.size() && clauses_.work < 1 << 22) read_byte(proof[count++]);
    return count;
  }

  // Imports the shared clauses of another solver's proof, which another checker must read. It takes
  // lemmas of up to `max_literals` on trust, and ignores the rest. Returns as `read` does.
  std::size_t import_shared(std::string_view proof, std::size_t max_literals) {
    max_imported_ = max_literals;
    const std::size_t count = read(proof);
    max_imported_.reset();
    return count;
  }

  // Throws unless the goals, in DIMACS's numbers, now follow. The empty clause refutes the formula.
  void finish(const std::vector<std::vector<int>>& goals) {
    if (kind_) refuse("is cut off");
    for (const auto& goal : goals) {
      if (!clauses_.imply(clause_of(goal))) {
        throw std::invalid_argument("the proof ends before it refutes the formula");
      }
    }
  }

  std::size_t memory_bytes() const { return clauses_.memory_bytes(); }

 private:
  [[noreturn]] void refuse(const char* fault) const {
    throw std::invalid_argument("step " + std::to_string(step_) + " of the proof " + fault);
  }

  // A step is a letter, then literals of seven bits a byte, then a zero.
  void read_byte(unsigned char byte) {
    if (!kind_) {
      ++step_;
      if ((kind_ = byte) != 'a' && kind_ != 'd') refuse("is malformed");
      return;
    }
    if (shift_ > 21) refuse("is malformed");
    literal_ |= (byte & 127) << shift_;
    shift_ += 7;
    if (byte & 128) return;
    const Literal literal = literal_;
    literal_ = shift_ = 0;
    if (literal) return extend(literal);
    Clause clause = take_clause();
    if (max_imported_) {
      if (kind_ == 'a' && clause.size() <= *max_imported_) learn(std::move(clause));
    } else if (kind_ == 'a') {
      if (!clauses_.imply(clause)) refuse("does not follow by unit propagation");
      learn(std::move(clause));
    } else {
      if (!undeleted_--) refuse("deletes a clause when none is left");
      clauses_.forget(clause);
    }
    kind_ = 0;
  }

  void learn(Clause clause) {
    ++undeleted_;
    clauses_.learn(std::move(clause));
  }

  void extend(Literal literal) {
    if (literal < 2 || literal >= is_in_clause_.size()) refuse("names no variable of the formula");
    if (!is_in_clause_[literal]) clause_.push_back(literal);
    is_in_clause_[literal] = true;
  }

  Clause clause_of(const std::vector<int>& numbers) {
    for (int number : numbers) extend(2 * std::abs(number) + (number < 0));
    return take_clause();
  }

  Clause take_clause() {
    Clause clause;
    clause.reserve(clause_.size() + 1);
    for (Literal literal : clause_) is_in_clause_[clause.emplace_back(literal)] = false;
    clause_.clear();
    return clause;
  }

  Clauses clauses_;
  std::size_t undeleted_ = 0;
  std::optional<std::size_t> max_imported_;

  // The step that is being read.
  std::uint64_t step_ = 0;
  unsigned char kind_ = 0;
  Literal literal_ = 0, shift_ = 0;
  Clause clause_;
  std::vector<char> is_in_clause_;  // By literal.
};

}  // namespace drat
