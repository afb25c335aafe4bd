// The only file of the verifier's C++ that knows about Python.
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "closed_set/auditor.hpp"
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

}  // namespace

NB_MODULE(_checkers, module) {
  using closed_set::Auditor, closed_set::Board, closed_set::Checker;
  using closed_set::Build, closed_set::Fill, closed_set::Limit, closed_set::Members;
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
      .def(nb::init<std::vector<std::vector<int>>, std::vector<int>, int, int, Build, Fill, bool,
                    bool, bool>());
  module.def("wins", &wins);
  nb::class_<Members>(module, "Members")
      .def(nb::init<const Board&, Limit>(), nb::arg(), nb::arg().none())
      .def("__len__", [](const Members& members) { return members.set().size(); })
      .def("read", &read<&Members::read, Members>);
  nb::class_<Checker>(module, "ClosedSetChecker")
      .def(nb::init<const Members&>(), nb::keep_alive<1, 2>())
      .def("check", &Checker::check, unlocked);
  nb::class_<Auditor>(module, "Auditor")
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
