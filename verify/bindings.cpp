// The only file of the verifier's C++ that knows about Python.
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "closed_set/auditor.hpp"
#include "closed_set/klondike.hpp"
#include "drat_proof/checker.hpp"
#include "loss/checker.hpp"
#include "replay.hpp"

namespace nb = nanobind;

namespace {

// Lets other threads run while the checker reads.
template <auto kMethod, class Checker, class... More>
auto read(Checker& checker, nb::bytes bytes, More... more) {
  const std::string_view view(bytes.c_str(), bytes.size());
  nb::gil_scoped_release unlocked;
  return (checker.*kMethod)(view, more...);
}

// Reads Python's `Move`s, with the number of each pile by its name, and replays them.
bool wins(const closed_set::Board& board, const std::vector<std::optional<int>>& cells,
          nb::list plan, nb::dict piles) {
  std::vector<replay::Move> moves(plan.size());
  auto move = moves.begin();
  for (nb::handle item : plan) {
    if (!PyTuple_Check(item.ptr()) || PyTuple_GET_SIZE(item.ptr()) != 3) return false;
    const auto read_pile = [&](int field, auto& pile) {
      const nb::handle number = PyDict_GetItem(piles.ptr(), PyTuple_GET_ITEM(item.ptr(), field));
      return number.is_valid() && nb::try_cast(number, pile);
    };
    if (!read_pile(0, move->source) || !read_pile(1, move->target)) return false;
    if (!nb::try_cast(nb::handle(PyTuple_GET_ITEM(item.ptr(), 2)), move++->cards)) return false;
  }
  try {
    return replay::wins(board, cells, moves);
  } catch (const std::invalid_argument&) {
    return false;
  }
}

template <class CheckersExpander, class AuditorsExpander>
void bind_closed_sets(nb::module_& module, const char* members_name, const char* checker_name,
                      const char* auditor_name) {
  using closed_set::Limit;
  using Board = typename CheckersExpander::Rules::Board;
  using Checker = closed_set::Checker<CheckersExpander>;
  using Members = typename Checker::Members;
  using Auditor = closed_set::Auditor<AuditorsExpander>;
  const nb::call_guard<nb::gil_scoped_release> unlocked;

  nb::class_<Checker>(module, checker_name).def("check", &Checker::check, unlocked);
  nb::class_<Members>(module, members_name)
      .def(nb::init<const Board&, Limit>(), nb::arg(), nb::arg().none())
      .def("__len__", [](const Members& members) { return members.set().size(); })
      .def("read", &read<&Members::read, Members>)
      .def(
          "checker", [](const Members& members) { return Checker(members); },
          nb::keep_alive<0, 1>());
  nb::class_<Auditor>(module, auditor_name)
      .def(nb::init<const Board&, Limit, bool, int, bool>(), nb::arg(), nb::arg().none(), nb::arg(),
           nb::arg("threads") = 1, nb::arg("takes_shortcuts") = false)
      .def_prop_ro("members", &Auditor::members)
      .def_prop_ro("memory_bytes", &Auditor::memory_bytes)
      .def_prop_ro("has_found_a_win", &Auditor::has_found_a_win)
      .def_prop_ro("is_closed", &Auditor::is_closed)
      .def("advance", &Auditor::advance, nb::arg(), nb::arg("meanwhile") = nb::none(), unlocked)
      .def("take_records", [](Auditor& auditor) {
        const std::string records = auditor.take_records();
        return nb::bytes(records.data(), records.size());
      });
}

}  // namespace

NB_MODULE(_checkers, module) {
  namespace klondike = closed_set::klondike;
  using closed_set::Board, closed_set::Build, closed_set::Fill;
  using Numbers = std::vector<int>;
  const nb::call_guard<nb::gil_scoped_release> unlocked;

  module.attr("RECORD_BYTES") = closed_set::kRecordBytes;
  nb::enum_<Build>(module, "Build")
      .value("colour", Build::kColour)
      .value("suit", Build::kSuit)
      .value("rank", Build::kRank);
  nb::enum_<Fill>(module, "Fill")
      .value("any", Fill::kAny)
      .value("kings", Fill::kKings)
      .value("none", Fill::kNone);
  nb::class_<Board>(module, "Board")
      .def(nb::init<std::vector<Numbers>, Numbers, int, int, Build, Fill, bool, bool, bool>());
  module.def("wins", &wins);
  bind_closed_sets<closed_set::Expander, closed_set::Shortcuts>(module, "Members",
                                                                "ClosedSetChecker", "Auditor");
  nb::class_<klondike::Board>(module, "KlondikeBoard")
      .def(nb::init<std::vector<Numbers>, Numbers, Numbers, Numbers, int, int, bool>());
  bind_closed_sets<klondike::Expander, klondike::Expander>(module, "KlondikeMembers",
                                                           "KlondikeChecker", "KlondikeAuditor");
  nb::class_<loss::Checker>(module, "LossChecker")
      .def(nb::init<const Board&>())
      .def_prop_ro("members", &loss::Checker::members)
      .def_prop_ro("memory_bytes", &loss::Checker::memory_bytes)
      .def("read", &read<&loss::Checker::read, loss::Checker>)
      .def("finish", &loss::Checker::finish, unlocked);
  nb::class_<drat::Checker>(module, "DratChecker")
      .def(nb::init<>())
      .def_prop_ro("memory_bytes", &drat::Checker::memory_bytes)
      .def("add_to_formula", &drat::Checker::add_to_formula)
      .def("read", &read<&drat::Checker::read, drat::Checker>)
      .def("import_shared", &read<&drat::Checker::import_shared, drat::Checker, std::size_t>)
      .def("finish", &drat::Checker::finish);
}
