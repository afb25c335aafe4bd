// Checks a proof in binary DRAT as it streams in. Every lemma must follow by unit propagation, so
// each is implied by the formula; and a deletion, whichever clause it takes, only loses knowledge.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace drat {

// Twice its variable, plus one if it is negated, as in the proof. Zero ends a clause.
using Literal = std::uint32_t;

class Checker {
 public:
  // The formula comes before the proof, in DIMACS's numbers.
  void add_to_formula(int variables, const std::vector<std::vector<int>>& clauses) {
    const std::size_t literals = std::max<std::size_t>(2 * variables + 2, is_true_.size());
    is_true_.resize(literals);
    is_in_clause_.resize(literals);
    watchers_.resize(literals);
    for (const auto& clause : clauses) {
      for (int number : clause) extend(2 * std::abs(number) + (number < 0));
      learn(take_clause());
    }
  }

  // Reads for some milliseconds at most, and returns the number of bytes that it has read. Throws
  // std::invalid_argument at the first bad step.
  std::size_t read(std::string_view proof) {
    std::size_t count = 0;
    for (work_ = 0; count < proof.size() && work_ < 1 << 22; ++count) read_byte(proof[count]);
    return count;
  }

  // The solver refutes the horizon as an assumption, and so never writes the empty clause.
  void finish() const {
    if (kind_) refuse("is cut off");
    if (!is_refuted_) throw std::invalid_argument("the proof ends before it refutes the formula");
  }

  std::size_t memory_bytes() const {
    return 60 * watchers_.size() + 150 * clauses_.size() + 4 * most_literals_;
  }

 private:
  using Clause = std::vector<Literal>;
  // A clause is watched at its first two literals. While `blocker` is true it needs no look.
  struct Watcher {
    Literal* clause;
    Literal blocker;
  };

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
    if (kind_ == 'a' && !follows(clause)) refuse("does not follow by unit propagation");
    kind_ == 'a' ? learn(std::move(clause)) : forget(clause);
    kind_ = 0;
  }

  void extend(Literal literal) {
    if (literal < 2 || literal >= is_true_.size()) refuse("names no variable of the formula");
    if (!is_in_clause_[literal]) clause_.push_back(literal);
    is_in_clause_[literal] = true;
  }

  Clause take_clause() {
    Clause clause;
    clause.reserve(clause_.size() + 1);
    for (Literal literal : clause_) is_in_clause_[clause.emplace_back(literal)] = false;
    clause_.clear();
    return clause;
  }

  // Whether assuming the clause false leads to a conflict.
  bool follows(const Clause& clause) {
    const std::size_t facts = trail_.size();
    bool has_conflict = is_refuted_;
    for (Literal literal : clause) {
      has_conflict |= is_true_[literal];
      if (!has_conflict && !is_true_[literal ^ 1]) assign(literal ^ 1);
    }
    has_conflict = has_conflict || !propagate(facts);
    for (; trail_.size() > facts; trail_.pop_back()) is_true_[trail_.back()] = false;
    return has_conflict;
  }

  // Between steps the trail holds only facts. They stay, so a clause that they satisfy is not kept.
  void learn(Clause clause) {
    ++undeleted_;
    const auto is_true = [&](Literal literal) { return is_true_[literal]; };
    if (is_refuted_ || std::any_of(clause.begin(), clause.end(), is_true)) return;
    const std::uint64_t name = name_of(clause);
    std::erase_if(clause, [&](Literal literal) { return is_true_[literal ^ 1]; });
    if (clause.size() < 2) {
      if (!clause.empty()) assign(clause[0]);
      is_refuted_ = clause.empty() || !propagate(trail_.size() - 1);
      return;
    }
    clause.push_back(0);
    most_literals_ = std::max(most_literals_, literals_ += clause.capacity());
    Literal* kept = clauses_.emplace(name, std::move(clause))->second.data();
    for (int i : {0, 1}) watchers_[kept[i]].push_back({kept, kept[1 - i]});
  }

  void forget(const Clause& clause) {
    if (!undeleted_--) refuse("deletes a clause when none is left");
    const auto found = clauses_.find(name_of(clause));
    if (found == clauses_.end()) return;
    const Literal* kept = found->second.data();
    for (int i : {0, 1}) {
      work_ += watchers_[kept[i]].size();
      std::erase_if(watchers_[kept[i]], [&](Watcher watcher) { return watcher.clause == kept; });
    }
    literals_ -= found->second.capacity();
    clauses_.erase(found);
  }

  // A hash that ignores the order of the literals.
  static std::uint64_t name_of(const Clause& clause) {
    std::uint64_t sum = 0;
    for (std::uint64_t word : clause) {
      for (int round = 0; round < 3; ++round) word = (word ^ word >> 31) * 0x9E3779B97F4A7C15;
      sum += word;
    }
    return sum;
  }

  void assign(Literal literal) { is_true_[trail_.emplace_back(literal)] = true; }

  // Follows up the trail from `next` on, and says whether that ended without a conflict.
  bool propagate(std::size_t next) {
    for (; next < trail_.size(); ++next) {
      const Literal falsified = trail_[next] ^ 1;
      auto& watchers = watchers_[falsified];
      work_ += 1 + watchers.size();
      for (std::size_t i = watchers.size(); i--;) {
        if (is_true_[watchers[i].blocker]) continue;
        Literal* clause = watchers[i].clause;
        if (clause[0] == falsified) std::swap(clause[0], clause[1]);
        if (is_true_[watchers[i].blocker = clause[0]]) continue;
        Literal* other = clause + 2;
        while (is_true_[*other ^ 1]) ++other;
        if (*other) {
          std::swap(clause[1], *other);
          watchers_[clause[1]].push_back(watchers[i]);
          watchers[i] = watchers.back();
          watchers.pop_back();
        } else if (is_true_[clause[0] ^ 1]) {
          return false;
        } else {
          assign(clause[0]);
        }
      }
    }
    return true;
  }

  std::unordered_multimap<std::uint64_t, Clause> clauses_;
  std::vector<std::vector<Watcher>> watchers_;  // By literal, as are the next two.
  std::vector<char> is_true_, is_in_clause_;
  std::vector<Literal> trail_;
  bool is_refuted_ = false;
  std::size_t undeleted_ = 0, literals_ = 0, most_literals_ = 0, work_ = 0;

  // The step that is being read.
  std::uint64_t step_ = 0;
  unsigned char kind_ = 0;
  Literal literal_ = 0, shift_ = 0;
  Clause clause_;
};

}  // namespace drat
