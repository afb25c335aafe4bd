cmake_minimum_required(VERSION 3.18...4.0)
project(fewmoves LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
option(FEWMOVES_WERROR "Treat compiler warnings as errors" OFF)
set(FEWMOVES_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

function(add_extension name folder)
  nanobind_add_module(${name} NOMINSIZE NB_SUPPRESS_WARNINGS ${ARGN})
  target_compile_options(${name} PRIVATE -Wall -Wextra $<$<BOOL:${FEWMOVES_WERROR}>:-Werror>)
  if(FEWMOVES_SANITIZE)
    target_compile_options(${name} PRIVATE
      -O1 -g1 -fsanitize=${FEWMOVES_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${name} PRIVATE -fsanitize=${FEWMOVES_SANITIZE})
  endif()
  install(TARGETS ${name} LIBRARY DESTINATION fewmoves/${folder})
endfunction()

file(GLOB games CONFIGURE_DEPENDS planner/kernel/*/*.cpp)
add_extension(_kernel planner planner/kernel/bindings.cpp ${games})
target_include_directories(_kernel PRIVATE planner/kernel)
target_link_libraries(_kernel PRIVATE Threads::Threads)
# Packing neighbouring 64-bit fields into vectors makes the search slower.
target_compile_options(_kernel PRIVATE -fno-tree-slp-vectorize)

add_extension(_checkers verify verify/bindings.cpp)
target_link_libraries(_checkers PRIVATE Threads::Threads)
# Every x86-64 processor that our dependencies run on counts bits in one instruction.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(_checkers PRIVATE -mpopcnt)
endif()

# A checkout without symbolic links has text files in their place under src/fewmoves.
if(NOT IS_DIRECTORY ${CMAKE_SOURCE_DIR}/src/fewmoves/encode)
  install(DIRECTORY encode planner verify DESTINATION fewmoves
          FILES_MATCHING PATTERN "*.py" PATTERN "*.pyi" PATTERN "__pycache__" EXCLUDE)
  install(DIRECTORY verify/closed_set verify/loss verify/lean DESTINATION fewmoves/verify
          PATTERN ".*" EXCLUDE)
  install(FILES verify/HOW-TO-CHECK.txt DESTINATION fewmoves/verify)
  install(FILES experiments/results/microsoft-32768.tsv.xz
                experiments/results/microsoft-32768-cells.tsv.xz DESTINATION fewmoves/grading)
endif()
