# yaml-language-server: $schema=experiment.schema.json
title: "Murphy & Smith (1982), Experiment 1: the basic level"
source: >-
  Murphy & Smith (1982). Basic-level superiority in picture categorization.
  Journal of Verbal Learning and Verbal Behavior, 21, 1-20
stimuli: murphy_smith
participants: 12
seed: 0
models:
  cobweb: {alpha: 0.1}
# People studied each level's pictures, and then verified their names twice. Here they name them three times.
conditions:
  basic first:
    schedule:
      - &basic {train: basic names, label: basic, blocks: 3}
      - &subordinate {train: subordinate names, label: subordinate, blocks: 3}
      - &superordinate {train: superordinate names, label: superordinate, blocks: 3}
      - &low {test: subordinate, label: subordinate}
      - &middle {test: basic, label: basic}
      - &high {test: superordinate, label: superordinate}
  subordinate first:
    schedule: [*subordinate, *superordinate, *basic, *low, *middle, *high]
  superordinate first:
    schedule: [*superordinate, *subordinate, *basic, *low, *middle, *high]
# The data are times, and the links to them are ordinal. A match is verified sooner if the named category has more
# utility or, by a second link, if the name is likelier among those of its level. A likelier wrong name takes
# longer to reject.
comparisons:
  matches, by category utility:
    measure: category_utility
    by: [condition, phase]
    human: &matches {file: human/murphy_smith.csv, where: {answer: member}}
    column: rt_ms
    reverse: true
  matches, by probability:
    phase: &tests [subordinate, basic, superordinate]
    measure: p_correct
    by: [condition, phase]
    human: *matches
    column: rt_ms
    reverse: true
  mismatches:
    phase: *tests
    measure: p
    where: &wrong {answer: [same_basic, same_superordinate, unrelated]}
    by: [condition, phase, answer]
    human: {file: human/murphy_smith.csv, where: *wrong}
    column: rt_ms
effects:
  basic names are fastest, by category utility:
    measure: category_utility
    ranking: [{phase: basic}, [{phase: subordinate}, {phase: superordinate}]]
  subordinates beat superordinates, by category utility:
    measure: category_utility
    greater: {phase: subordinate}
    than: {phase: superordinate}
  basic names are fastest, by probability:
    measure: p_correct
    ranking: [{phase: basic}, [{phase: subordinate}, {phase: superordinate}]]
  unrelated superordinates are slowest to reject:
    measure: p
    where: {answer: unrelated}
    ranking: [{phase: superordinate}, [{phase: subordinate}, {phase: basic}]]
  a subordinate of the same basic category is slow to reject:
    phase: subordinate
    measure: p
    ranking: [{answer: same_basic}, [{answer: same_superordinate}, {answer: unrelated}]]
